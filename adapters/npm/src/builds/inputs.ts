import {
  ANYWHERE,
  childOf,
  isInert,
  lineageOf,
  parentOf,
  reaches,
  type Input,
} from '@affected/core';
import { globMatcher } from '@affected/workspace';
import picomatch from 'picomatch';
import type { Package } from '../packages.ts';
import { isSource, isTestFile } from '../source.ts';
import { testScriptOf } from '../test-script.ts';
import type { Workspace } from '../workspace.ts';
import type { Build } from './build.ts';
import { buildGraphOf } from './graph.ts';
import { scriptNamesOutput } from './reach.ts';

const ENV_FILES = ['.env', '.env.local', '.env.production', '.env.production.local'];

export interface BuildInputs {
  /** The files of the tree that it could read. */
  sources: string[];
  inputs: Input[];
  /** The folders whose listing it changes itself. */
  homes: string[];
}

/** A build is not recorded, so this is all that it could read, but for test files that run uncompiled. */
export function inputsOf(workspace: Workspace, build: Build): BuildInputs {
  const { packages } = workspace;
  const graph = buildGraphOf(workspace);
  const { catalog } = graph;
  const { readsOnly } = build.recipe;
  const own = [...new Set([build.pkg, ...build.serves.map(({ pkg }) => pkg)])];
  const upstream = new Set(graph.needsOf(build));
  for (const one of upstream) for (const other of graph.needsOf(one)) upstream.add(other);
  upstream.delete(build);

  const isProduced = build.produces.map(globMatcher);
  const isReadable = (file: string): boolean => {
    const producer = catalog.producerOf(file);
    if (!producer) return true;
    // The output of other builds counts only if they come first.
    return !isProduced.some((matches) => matches(file)) && producer.serves.length === 0;
  };
  const filesOf = (pkg: Package): string[] => {
    const isOwn = own.includes(pkg);
    const withTests = isOwn && [pkg, build.pkg].some((one) => mayTestOutput(one, build));
    return catalog
      .layoutOf(pkg)
      .files.filter(
        (file) =>
          !(readsOnly === 'data' && isSource(file)) &&
          (withTests || !isTestFile(file)) &&
          reaches(file, pkg.module) &&
          (isOwn || !isInert(file)),
      );
  };
  const isReadAsTypes = (pkg: Package): boolean => {
    const other = readsOnly === 'types' ? catalog.entryBuildOf(pkg) : undefined;
    return other !== undefined && upstream.has(other) && !catalog.layoutOf(pkg).offersSource;
  };

  const imported = graph.importedFrom(own.flatMap(filesOf));
  const readsAll = build.pkg.module.isWorkspaceRoot || (imported.includes(ANYWHERE) && !readsOnly);
  const around = packages.around(build.pkg.module.dir).filter((one) => one.module.isWorkspaceRoot);
  const inReach = readsAll ? packages.all : [...graph.closureOf(own), ...around];
  const sources = [
    ...new Set([
      ...inReach.filter((pkg) => !isReadAsTypes(pkg)).flatMap(filesOf),
      ...imported.filter((file) => workspace.view.files.has(file)),
    ]),
  ].filter(isReadable);

  const homes = own.map(({ module }) => module.dir);
  const folders = new Set(
    sources.filter((file) => readsOnly === 'data' || isSource(file)).map(parentOf),
  );
  for (const dir of folders) if (!packages.at(dir) && dir !== '.') folders.add(parentOf(dir));
  const envFiles = lineageOf(build.pkg.module.dir).flatMap((dir) =>
    ENV_FILES.map((name) => childOf(dir, name)),
  );
  const inputs: Input[] = [
    ...(readsOnly === 'types' ? [] : ['env:*' as const]),
    // Only `file:` tells the core that a data file is read in plain sight, which this one is not.
    ...sources.map((file): Input => (isSource(file) ? `file:${file}` : `glob:${file}`)),
    ...[...homes, ...[...folders].filter((dir) => !packages.at(dir))].map(
      (dir): Input => `dir:${dir}`,
    ),
    ...envFiles.map((file): Input => `file:${file}`),
    // A build may well run its package's generator again, and has the same sources.
    ...[...upstream]
      .filter((other) => !(other.isPresumed && other.pkg === build.pkg))
      .flatMap((other) =>
        other.produces.map(
          (path): Input => `glob:${isReadAsTypes(other.pkg) ? typesIn(path) : path}`,
        ),
      ),
  ];
  return { sources, inputs, homes };
}

/** Whether the package's test files may run in their built form, as in `mocha dist`. */
function mayTestOutput({ manifest }: Package, build: Build): boolean {
  const { kind } = testScriptOf(manifest);
  return kind === 'other' || (kind === 'node-test' && scriptNamesOutput(manifest, build));
}

function typesIn(output: string): string {
  const isFolder = !/\.\w+$/.test(output) && !picomatch.scan(output).isGlob;
  return isFolder ? `${output}/**/*.{ts,mts,cts,json}` : output;
}
