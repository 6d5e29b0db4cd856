// Preloaded into each Vitest worker, before Vitest takes its own references to `fs` and `process.env`.
import { isAbsolute } from 'node:path';
import vm from 'node:vm';
import { before } from '@affected/process/recorder/access';
import { COVERAGE_TAKEN, FunctionRecorder } from '@affected/process/recorder/functions';
import { startRecording, unrecorded, type Access } from '@affected/process/recorder/index';
import { Children } from '../processes/children.ts';
import { isInstalled } from '../source.ts';
import { bridge, RUNNER_CODE, type WorkerReport } from './bridge.ts';
import { callers } from './callers.ts';

/** Vitest hands compiled modules to its workers as temporary files, in a folder named after their environment. */
const COMPILED_COPY = /[\\/](ssr|web|client|__vitest\w*|[\w-]{21}[\\/][^\\/]+)[\\/][0-9a-f]{40}$/;

const accesses = new Map<string, Access>();
const evaluated = new Set<string>();
let functions: FunctionRecorder | undefined;

function note(access: Access): void {
  if (!isRunners(access)) accesses.set(JSON.stringify(access), access);
}

/** Until the test's turn, the only code of the user's that runs is a custom environment. */
function isRunners(access: Access): boolean {
  if (access.kind === 'env') return !functions && callers() !== 'project';
  // Vitest 3's pool starts a child in every worker, to count the cores.
  if (access.kind === 'blind') return !functions && callers() === 'runner';
  const { path } = access;
  return (
    RUNNER_CODE.test(path) ||
    COMPILED_COPY.test(path) ||
    path.startsWith(import.meta.dirname) ||
    // Node resolves each installed file before it reads it, and the read is recorded.
    ((!functions || access.kind === 'exists') && isInstalled(path))
  );
}

// Vitest's own start-up reads hundreds of files, each of which would cost time to look at.
const recording = startRecording(note, (path) => !functions && isInstalled(path));
const children = new Children(recording);

// Vitest 3 loads a custom environment with a runner whose modules it does not list.
before(vm, 'runInThisContext', ([, options]) => {
  const filename: unknown = Reflect.get(Object(options) as object, 'filename');
  if (typeof filename === 'string') evaluated.add(filename);
});

// A test's own children inherit these.
const position = process.execArgv.indexOf(import.meta.filename);
if (position > 0) process.execArgv.splice(position - 1, 2);

bridge.__affectedProbe = {
  start(functionPrototype) {
    functions ??= unrecorded(() => new FunctionRecorder());
    functions.watchSourceReads(functionPrototype);
    recording.follower = children.follow;
  },

  report(testFile, executed = new Map()): WorkerReport {
    const ran = functions?.collect() ?? [];
    if (functions?.disturbed !== false) note(COVERAGE_TAKEN);
    const compiled = new Set([
      ...evaluated,
      ...[...executed].flatMap(([id, { external }]) => (external ? [] : [id])),
    ]);
    for (const path of [...ran, ...executed.keys()])
      if (!compiled.has(path) && isAbsolute(path)) note({ kind: 'file', path });

    const modules = [...compiled]
      .filter((id) => !id.startsWith(import.meta.dirname))
      .map((id) => {
        const offset = executed.get(id)?.startOffset;
        const uses = offset === undefined ? undefined : functions?.usesIn(id);
        return {
          id,
          functions: uses?.map(([start, end, entered]): [number, number, boolean] => [
            start - (offset ?? 0),
            end - (offset ?? 0),
            entered,
          ]),
        };
      });
    return {
      testFile,
      accesses: [...accesses.values()],
      modules,
      sources: [...(functions?.sources ?? [])],
      children: children.collect(),
    };
  },
};
