import { dirname, extname, isAbsolute, resolve } from 'node:path';
import { childOf, isOutside, nameOf, relativeTo, stemOf, type Input } from '@affected/core';
import { wrap, type Listener } from '@affected/process/recorder/access';
import type { Disk } from '@affected/workspace/disk';
import { candidatesFor, manifestsAbove, manifestsFor, rivalsOf } from '../../hosted/inputs.ts';
import { unrecordedDisk, watchLookup } from '../../hosted/watch.ts';
import { isInstalled, isSource } from '../../source.ts';
import type { Jest, ModuleMap, ProjectConfig } from '../api.ts';
import type { Toolchain } from '../toolchain.ts';

/** Each of these has a cache, behind which a later test would see no lookup. */
const METHODS = [
  'getModuleID',
  'getMockModule',
  'resolveModule',
  'resolveModuleFromDirIfExists',
  'resolveStubModuleName',
].flatMap((name) => [name, `${name}Async`]);

interface Lookup {
  basedir: string;
  extensions?: string[];
}

/** Jest's resolvers, kept from test to test, with what each of their answers rests on. */
export class Resolutions {
  /** Hears of each import that the project's code makes. */
  onImport: (inputs: ReadonlySet<Input>) => void = () => {};
  /** Hears of each file that an import leads to. */
  onFound: (path: string) => void = () => {};
  readonly #jest: Jest;
  readonly #toolchain: Toolchain;
  readonly #resolvers = new Map<ProjectConfig, object>();
  readonly #underWay: Set<Input>[] = [];
  #disk: Disk;
  #searchesFolders = false;

  constructor(jest: Jest, toolchain: Toolchain) {
    this.#jest = jest;
    this.#toolchain = toolchain;
    this.#disk = unrecordedDisk(toolchain.root);
    for (const method of ['findNodeModule', 'findNodeModuleAsync']) {
      wrap(jest.load('jest-resolve').default, method, (call, [request, lookup]) => {
        let found: unknown;
        try {
          return (found = call());
        } finally {
          const note = (path: unknown): void =>
            this.#note(request as string, lookup as Lookup, path);
          if (found instanceof Promise) found.then(note, note);
          else note(found);
        }
      });
    }
  }

  /** Drops all answers if one of them may have changed. */
  refresh(hasLayoutChanged: boolean): void {
    if (this.#disk.sweep().length === 0 && !hasLayoutChanged) return;
    this.#jest.load('jest-resolve').default.clearDefaultResolverCache();
    this.#resolvers.clear();
    this.#disk = unrecordedDisk(this.#toolchain.root);
  }

  resolverFor(config: ProjectConfig, moduleMap: ModuleMap): object {
    this.#searchesFolders =
      Boolean(config.modulePaths?.length ?? config.haste.hasteImplModulePath) ||
      config.moduleDirectories.some((name) => name !== 'node_modules');
    const resolver = this.#resolvers.get(config) ?? this.#create(config, moduleMap);
    this.#resolvers.set(config, resolver);
    return resolver;
  }

  #create(config: ProjectConfig, json: ModuleMap): object {
    const hasteMap = this.#jest.load('jest-haste-map').default.getStatic(config);
    const Runtime = this.#jest.load('jest-runtime').default;
    const resolver = Runtime.createResolver(config, hasteMap.getModuleMapFromJSON(json));
    const known = new Map<string, Set<Input>>();
    for (const method of METHODS) {
      wrap(resolver, method, (call, args) => {
        const [from, request] = args.slice(method.startsWith('getModuleID') ? 1 : 0) as string[];
        const work = (): unknown => this.#toolchain.during(this.#settings, call);
        if (from === undefined || isInstalled(from)) return this.#told(work());
        const key = `${method.includes('FromDir') ? from : dirname(from)} ${request}`;
        const inputs = known.get(key) ?? new Set();
        known.set(key, inputs);
        this.onImport(inputs);
        return this.#told(this.#gathering(inputs, work));
      });
    }
    return resolver;
  }

  #told(answer: unknown): unknown {
    if (typeof answer === 'string' && isAbsolute(answer)) this.onFound(answer);
    return answer;
  }

  #gathering(inputs: Set<Input>, work: () => unknown): unknown {
    const end = (): void => void this.#underWay.splice(this.#underWay.indexOf(inputs), 1);
    this.#underWay.push(inputs);
    let answer: unknown;
    try {
      return (answer = work());
    } finally {
      if (answer instanceof Promise) answer.then(end, end);
      else end();
    }
  }

  /** A resolver of the project's own reads its settings once. */
  readonly #settings: Listener = (access) => {
    const isSetting =
      access.kind === 'file' && !isSource(access.path) && !access.path.endsWith('package.json');
    if (isSetting && extname(access.path) === '.json') this.#toolchain.share(access);
  };

  #note(request: string, lookup: Lookup, found: unknown): void {
    if (this.#underWay.length === 0) return;
    for (const input of this.#inputsOf(request, lookup, found)) {
      watchLookup(this.#disk, input);
      for (const inputs of this.#underWay) inputs.add(input);
    }
  }

  #inputsOf(request: string, { basedir, extensions = [] }: Lookup, found: unknown): Input[] {
    const { root, recording } = this.#toolchain;
    const own = (path: unknown): string[] =>
      typeof path === 'string' && isAbsolute(path) && !isInstalled(path) && !recording.own.has(path)
        ? [relativeTo(root, path)]
        : [];
    const results = own(found);
    const inputs = results.flatMap((file) => [...rivalsOf(file), ...manifestsAbove(file)]);
    const targets =
      /^\.\.?(\/|$)/.test(request) || isAbsolute(request)
        ? own(resolve(basedir, request))
        : undefined;
    if (targets)
      inputs.push(
        ...targets.flatMap((path) => (found ? [`stem:${path}` as const] : candidatesFor(path))),
      );
    else if (this.#searchesFolders) inputs.push(`named:${stemOf(nameOf(request))}`);
    const importer = childOf(relativeTo(root, basedir), 'index');
    if (!targets && !found && !isOutside(importer)) inputs.push(...manifestsFor(request, importer));

    // `foo.ios.js` takes over from `foo.js`.
    const platforms = new Set(extensions.map((one) => stemOf(`x${one}`).slice(1)).filter(Boolean));
    const stems = inputs.filter((input) => input.startsWith('stem:'));
    return [
      ...inputs,
      ...stems.flatMap((stem) => [...platforms].map((name) => (stem + name) as Input)),
    ];
  }
}
