import { childOf, isOutside, perObject, relativeTo } from '@affected/core';
import { isAmong } from './folders.ts';
import type { Model } from './protocol.ts';

/** Annotation processors make nothing where there is no other source. */
const PROCESSED = /[\\/](ksp|kapt\w*|annotationProcessor)[\\/]/;

/**
 * The model as every worktree can use it: with relative paths, and without inputs that follow from
 * the rest, namely what lies in a build folder and what Gradle downloads.
 */
export function portable(
  { versions, projects: absolute, tasks, reads }: Model,
  root: string,
): Model {
  const known = new Map<string, string>();
  const relative = (path: string): string =>
    known.getOrInsertComputed(path, () => relativeTo(root, path));
  const projects = absolute.map((project) => ({
    ...project,
    dir: relative(project.dir),
    rootDir: relative(project.rootDir),
    buildDir: relative(project.buildDir),
    script: relative(project.script),
  }));
  const generated = generatedBy(projects);
  const homes = new Set(['.', ...projects.map(({ rootDir }) => rootDir)]);
  const isSource = (path: string): boolean => isAmong(homes, path) && !isAmong(generated, path);
  const kept = (paths: string[]): string[] => paths.map(relative).filter(isSource);
  return {
    versions,
    projects: projects.map(({ compilers, detekt, ...project }) => ({
      ...project,
      moving: project.moving.map((path) => (isOutside(relative(path)) ? path : relative(path))),
      compilers: compilers.map(({ path, sources }) => ({
        path,
        sources: kept(sources),
        hasGenerated: sources.some(
          (one) => isAmong(generated, relative(one)) && !PROCESSED.test(one),
        ),
      })),
      detekt: detekt && { sources: kept(detekt.sources), inputs: kept(detekt.inputs) },
    })),
    tasks: Object.fromEntries(
      Object.entries(tasks).map(([path, task]) => [path, { ...task, inputs: kept(task.inputs) }]),
    ),
    reads: {
      ...reads,
      files: kept(reads.files),
      probed: kept(reads.probed),
      written: kept(reads.written),
    },
  };
}

/** The folders that hold no source. */
export const generatedBy = perObject(
  (projects: Model['projects']): ReadonlySet<string> =>
    new Set([
      ...projects.flatMap(({ buildDir, rootDir }) => [
        buildDir,
        childOf(rootDir, '.gradle'),
        childOf(rootDir, '.kotlin'),
      ]),
      // Plugins that stamp the commit declare it, and our own records are written there during a run.
      '.git',
    ]),
);
