import type { Ending } from '@affected/core';
import type { Recorded } from '../hosted/usage.ts';
import type { GlobalConfig, ModuleMap, ProjectConfig, TransformOptions } from './api.ts';

/** A worker's first message. */
export interface Opening {
  root: string;
  globalConfig: GlobalConfig;
  configs: ProjectConfig[];
  /** Whether a plain run would write a snapshot that is missing. */
  writesSnapshots: boolean;
}

/** Each later message: one test file under one project. */
export interface Order {
  project: number;
  path: string;
  /** As the config and the global set-up left them. */
  env: NodeJS.ProcessEnv;
  /** One for each project, whenever a file came or went. */
  moduleMaps?: ModuleMap[] | undefined;
}

export interface Outcome {
  ending: Ending;
  recorded: Recorded;
}

export type Answer =
  /** What it had loaded has changed, so another worker must take the order. */
  | { type: 'stale' }
  /** `isSoiled`: the test left a timer, a server or a child behind. `isFull`: its memory has grown. */
  | ({ type: 'done'; isSoiled: boolean; isFull: boolean } & Outcome);

const FLAGS = [
  'supportsDynamicImport',
  'supportsExportNamespaceFrom',
  'supportsStaticESM',
  'supportsTopLevelAwait',
] as const;

export function variantOf(project: number, options: TransformOptions): string {
  return `${project} ${FLAGS.map((flag) => Number(options[flag] ?? false)).join('')}`;
}

export function parseVariant(variant: string): { project: number; options: TransformOptions } {
  const [project, bits = ''] = variant.split(' ');
  const options = Object.fromEntries(FLAGS.map((flag, index) => [flag, bits[index] === '1']));
  return { project: Number(project), options };
}
