// The parts of Jest that we use. Its packages are the user's, so their types are not at hand.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { findRunner } from '../hosted/installed.ts';

const SUPPORTED = [29, 30];

export interface Argv {
  config?: string;
  projects?: string[];
  selectProjects?: string[];
  ignoreProjects?: string[];
  runInBand?: boolean;
  maxWorkers?: unknown;
}

export interface Hooks {
  globalSetup?: string | undefined;
  globalTeardown?: string | undefined;
}

export interface GlobalConfig extends Hooks {
  collectCoverage: boolean;
  coverageThreshold?: object;
  detectOpenHandles: boolean;
  filter?: string;
  maxWorkers: number;
  passWithNoTests?: boolean;
  projects?: unknown[];
  skipFilter: boolean;
  testSequencer: string;
  updateSnapshot: string;
  workerIdleMemoryLimit?: number;
}

export interface ProjectConfig extends Hooks {
  cacheDirectory: string;
  displayName?: { name: string };
  haste: { hasteImplModulePath?: string };
  moduleDirectories: string[];
  modulePaths?: string[];
  rootDir: string;
  runner: string;
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  testEnvironment: string;
  transform: [pattern: string, path: string][];
}

/** The haste map's modules and manual mocks, as JSON. */
export interface ModuleMap {
  mocks: [name: string, path: string][];
}

interface Context {
  config: ProjectConfig;
  moduleMap: { toJSON(): ModuleMap };
}

export interface Test {
  context: Context;
  path: string;
}

export interface TestResult {
  testResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    failureMessages: string[];
  }[];
  testExecError?: unknown;
  console?: { message: string }[];
  snapshot: { unchecked: number; uncheckedKeys: string[] };
}

export interface TransformOptions {
  isInternalModule?: boolean;
  supportsDynamicImport?: boolean;
  supportsExportNamespaceFrom?: boolean;
  supportsStaticESM?: boolean;
  supportsTopLevelAwait?: boolean;
}

export interface Transformed {
  code: string;
}

export interface ScriptTransformer {
  _config: ProjectConfig;
  _cache: { transformedFiles: Map<string, unknown> };
  _getTransformer(path: string): { transformer: object } | null;
  transform(path: string, options: TransformOptions, source: string): Transformed;
  transformAsync(path: string, options: TransformOptions, source: string): Promise<Transformed>;
  requireAndTranspileModule(path: string, use?: (exported: never) => unknown): Promise<unknown>;
}

interface RuntimeClass {
  new (...args: unknown[]): { constructModuleWrapperStart?(): string };
  createContext(config: ProjectConfig, options: object): Promise<Context>;
  createResolver(config: ProjectConfig, moduleMap: unknown): object;
}

interface TestRunner {
  on(event: string, listener: (details: [Test, unknown]) => void): void;
  runTests(tests: object[], watcher: object, options: { serial: boolean }): Promise<void>;
}

interface Packages {
  '@jest/core': {
    SearchSource: new (context: Context) => {
      getTestPaths(...args: unknown[]): Promise<{ tests: Test[] }>;
    };
  };
  '@jest/transform': {
    createScriptTransformer(config: object): Promise<ScriptTransformer>;
  };
  'jest-config': {
    readConfigs(
      argv: Argv,
      projects: string[],
    ): Promise<{ globalConfig: GlobalConfig; configs: ProjectConfig[] }>;
    readInitialOptions?(config?: string): Promise<{ config: { maxWorkers?: unknown } }>;
  };
  'jest-haste-map': {
    default: {
      getStatic(config: ProjectConfig): { getModuleMapFromJSON(json: ModuleMap): unknown };
    };
  };
  'jest-resolve': { default: { clearDefaultResolverCache(): void } };
  'jest-runner': { default: new (config: GlobalConfig, context: object) => TestRunner };
  'jest-runtime': { default: RuntimeClass };
  'jest-util': { requireOrImportModule<T>(path: string): Promise<T> };
}

/** The Jest that is installed for the working directory. */
export class Jest {
  readonly version: string;
  readonly major: number;
  readonly #cli: string;
  readonly #require: NodeJS.Require;

  constructor() {
    const { require, version, major } = findRunner('Jest', 'jest', SUPPORTED);
    this.version = version;
    this.major = major;
    this.#cli = require.resolve('jest-cli');
    this.#require = createRequire(require.resolve('@jest/core'));
  }

  load<Name extends keyof Packages>(name: Name): Packages[Name] {
    return this.#require(name) as Packages[Name];
  }

  parse(args: string[]): Promise<Argv> {
    const file = this.major === 29 ? join(dirname(this.#cli), 'run.js') : this.#cli;
    const cli = this.#require(file) as { buildArgv(args: string[]): Promise<Argv> };
    return cli.buildArgv(args);
  }
}
