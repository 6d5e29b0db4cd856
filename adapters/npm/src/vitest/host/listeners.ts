import type { TestModule, Vitest } from 'vitest/node';
import { bridge, type WorkerReport } from '../bridge.ts';
import type { TestRun } from './test-run.ts';

interface SuiteMeta {
  coverage: WorkerReport;
  projectName?: string;
  environment?: string;
  transformMode?: string;
}

const nothing = (): void => {};

/** Makes our reporter and our coverage provider tell the run that is under way what Vitest tells them. */
export function listen(vitest: Vitest, reporter: object, current: () => TestRun | undefined): void {
  Object.assign(reporter, {
    onTestModuleQueued: ({ moduleId }: TestModule) => current()?.started(moduleId),
    // Vitest 3 reports no end for a file that does not load.
    onTestModuleCollected: (module: TestModule) =>
      module.errors().length > 0 && current()?.ended(module),
    onTestModuleEnd: (module: TestModule) => current()?.ended(module),
    onUserConsoleLog: ({ taskId = '', content }: { taskId?: string; content: string }) =>
      current()?.logged(vitest.state.idMap.get(taskId)?.file.filepath ?? '', content),
  });
  bridge.__affectedProvider = {
    name: 'affected',
    resolveOptions: () => vitest.config.coverage,
    initialize: nothing,
    clean: nothing,
    generateCoverage: nothing,
    reportCoverage: nothing,
    onAfterSuiteRun: ({ coverage, projectName = '', environment, transformMode }: SuiteMeta) =>
      current()?.reported({
        report: coverage,
        project: projectName,
        mode: environment ?? transformMode ?? 'ssr',
      }),
  };
}
