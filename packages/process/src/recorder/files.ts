import fs from 'node:fs';
import { dirname } from 'node:path';
import { pathIn, wrap, type Listener } from './access.ts';
import type { OwnFiles } from './own-files.ts';

type Role =
  'file' | 'stat' | 'exists' | 'dir' | 'glob' | 'write' | 'amend' | 'remove' | 'open' | undefined;

/** What each function does with its first and second argument. */
const ROLES: Record<string, Role[]> = {
  readFile: ['file'],
  openAsBlob: ['file'],
  stat: ['stat'],
  lstat: ['stat'],
  readlink: ['file'],
  exists: ['exists'],
  access: ['exists'],
  realpath: ['exists'],
  readdir: ['dir'],
  opendir: ['dir'],
  open: ['open'],
  writeFile: ['write'],
  appendFile: ['amend'],
  truncate: ['amend'],
  mkdir: ['write'],
  rm: ['remove'],
  rmdir: ['remove'],
  unlink: ['remove'],
  copyFile: ['file', 'write'],
  link: ['file', 'write'],
  cp: ['glob', 'write'],
  rename: ['glob', 'write'],
  symlink: [undefined, 'write'],
};

const { existsSync, statSync } = fs;

/** Reports what the process reads and writes through `node:fs`. What it wrote itself is no input. */
export function recordFiles(
  listener: Listener,
  own: OwnFiles,
  isIgnored: (path: string) => boolean,
): void {
  // Node builds some of these functions on others; only the outermost call is the program's.
  let isInside = false;

  function write(path: string, how: 'write' | 'amend' | 'remove'): void {
    if (how === 'remove' || !existsSync(path)) {
      // `mkdir` and `cp` may make the folders above it too.
      const parent = dirname(path);
      if (how !== 'remove' && parent !== path && !existsSync(parent)) write(parent, how);
      own.addMade(path);
    } else if (statSync(path).isDirectory()) return;
    // An amended file keeps bytes from before, so a later read of it is an input.
    else if (how === 'write') own.addWritten(path);
    listener({ kind: 'write', path });
  }

  function note(role: Role, given: string, name: string, option: unknown): void {
    if (role === 'write' || role === 'amend' || role === 'remove') return write(given, role);
    if (role === 'open') {
      const flags = typeof option === 'string' || typeof option === 'number' ? option : 'r';
      const { O_WRONLY, O_RDWR, O_TRUNC } = fs.constants;
      if (typeof flags === 'number' ? !(flags & O_WRONLY) : /r|a\+/.test(flags))
        note('file', given, name, undefined);
      const empties = typeof flags === 'number' ? flags & O_TRUNC : flags.includes('w');
      if (typeof flags === 'number' ? flags & (O_WRONLY | O_RDWR) : /[wa+]/.test(flags))
        write(given, empties ? 'write' : 'amend');
      return;
    }
    const path = own.behind(given);
    if (role === undefined || own.has(path)) return;
    if (role === 'stat') listener({ kind: 'file', path, isStat: true });
    else if (role !== 'dir') listener({ kind: role, path });
    else if (Reflect.get(Object(option) as object, 'recursive')) listener({ kind: 'glob', path });
    else listener({ kind: 'dir', path, sync: name.endsWith('Sync') });
  }

  function outermost(call: () => unknown, observe: () => void): unknown {
    if (isInside) return call();
    isInside = true;
    try {
      observe();
      return call();
    } finally {
      isInside = false;
    }
  }

  const forms = (base: string): [object, string][] => [
    [fs, base],
    [fs, `${base}Sync`],
    [fs.promises, base],
  ];
  for (const [base, roles] of Object.entries(ROLES)) {
    for (const [owner, name] of forms(base)) {
      const onlyReads = roles.length === 1 && ['file', 'stat', 'exists'].includes(roles[0] ?? '');
      wrap(owner, name, (call, args) =>
        outermost(call, () => {
          const [first] = args;
          if (
            onlyReads &&
            (typeof first === 'string' || first instanceof URL) &&
            isIgnored(first.toString())
          )
            return;
          roles.forEach((role, index) => {
            const path = pathIn(args[index]);
            if (path !== undefined) note(role, path, name, args[1]);
          });
        }),
      );
    }
  }
  for (const [owner, name] of forms('glob')) {
    wrap(owner, name, (call) =>
      outermost(call, () => listener({ kind: 'blind', why: 'calls fs.glob' })),
    );
  }
  for (const [owner, name] of ['mkdtemp', 'mkdtempDisposable', 'mkstemp'].flatMap(forms)) {
    wrap(owner, name, (call, args) => {
      const claim = <T>(created: T): T => {
        const path = pathIn(created) ?? pathIn(Reflect.get(Object(created) as object, 'path'));
        if (path !== undefined) write(path, 'remove');
        return created;
      };
      const callback = args.at(-1);
      if (typeof callback === 'function')
        args[args.length - 1] = (error: unknown, path: unknown): unknown =>
          Reflect.apply(callback, undefined, [error, claim(path)]) as unknown;
      const result = call();
      return result instanceof Promise ? result.then(claim) : claim(result);
    });
  }
}
