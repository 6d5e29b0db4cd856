import type { Access } from '@affected/process/recorder/index';
import type { FunctionUse } from '@affected/process/recorder/functions';
import type { ProcessRecord } from '../processes/record.ts';

/** Vitest's own packages. Its version and the install records stand for all that they read. */
export const RUNNER_CODE =
  /[\\/]node_modules[\\/](vite|vitest|vite-node|@vitest|@rolldown|rolldown|rollup|esbuild|tinypool|tinyglobby|fdir|tinyrainbow|tinyexec|std-env|picocolors|debug|obug|detect-libc)[\\/](?!.*node_modules)/;

/** What a worker's process had used by the end of one test file. */
export interface WorkerReport {
  testFile: string;
  accesses: Access[];
  /** Those that Vite compiled. `functions` has offsets into that code, unless the counts are in doubt. */
  modules: { id: string; functions: FunctionUse[] | undefined }[];
  /** Function source that was read as text. */
  sources: string[];
  children: ProcessRecord;
}

export type ExecutionInfo = ReadonlyMap<string, { startOffset: number; external?: boolean }>;

/** `process` is the one object that the probe, the host and any VM context have in common. */
export const bridge = process as unknown as {
  __affectedProbe?: {
    start(functionPrototype: object): void;
    report(testFile: string, modules: ExecutionInfo | undefined): WorkerReport;
  };
  __affectedProvider?: object;
};
