import { TSX } from '../processes/loaders.ts';
import { valueOf } from '../script/runners.ts';

/** They concern the process that starts the files, or do what a hook must not. */
const NOT_FOR_A_FILE =
  /^--(test|watch(-.*)?|experimental-test-coverage|(experimental-)?test-(reporter.*|coverage-.*|concurrency|shard|isolation|update-snapshots|rerun-failures))(=|$)/;
const PRELOAD = /^--(require|import|(experimental-)?loader)=\./;
const ENV_FILE = /^--env-file(-if-exists)?=/;

export function flagsForOneFile(nodeArgs: readonly string[]): string[] {
  return nodeArgs.filter((flag) => !NOT_FOR_A_FILE.test(flag));
}

/** The project's files that Node.js loads or reads before each test file. */
export function preloadsIn(nodeArgs: readonly string[]): string[] {
  return nodeArgs.filter((flag) => PRELOAD.test(flag) || ENV_FILE.test(flag)).map(valueOf);
}

/** Without the project's own preloads, which may set up a test. */
export function flagsForCompiling(flags: readonly string[]): string[] {
  return flags.filter((flag) => !PRELOAD.test(flag));
}

export function envFilesIn(nodeArgs: readonly string[]): string[] {
  return nodeArgs.filter((flag) => ENV_FILE.test(flag)).map(valueOf);
}

export function parallelismOf(nodeArgs: readonly string[], limit: number): number {
  const flag = nodeArgs.findLast((one) => one.startsWith('--test-concurrency='));
  return Math.min(Number(flag && valueOf(flag)) || limit, limit);
}

/** What a `--loader` loads and reads lies in another thread. */
export function hasUnknownLoader(flags: readonly string[]): boolean {
  return flags.some((flag) => /^--(experimental-)?loader\b/.test(flag) && !TSX.test(valueOf(flag)));
}
