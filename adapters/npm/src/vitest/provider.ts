// A coverage provider is Vitest's one hook that runs in the worker after every file, even one that
// failed to import. It also keeps the user's own coverage, and its thresholds, out of the run.
import { bridge, type ExecutionInfo, type WorkerReport } from './bridge.ts';

declare const __vitest_worker__: { filepath: string };

export default {
  getProvider: (): object | undefined => bridge.__affectedProvider,
  startCoverage: (): void => bridge.__affectedProbe?.start(Function.prototype),
  takeCoverage: (options?: { moduleExecutionInfo?: ExecutionInfo }): WorkerReport | undefined =>
    bridge.__affectedProbe?.report(__vitest_worker__.filepath, options?.moduleExecutionInfo),
};
