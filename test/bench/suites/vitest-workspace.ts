import type { Files } from '../../support/npm-workspace.ts';
import { range, withDependents, type Graph } from '../layered-graph.ts';
import type { EditSite } from '../suite.ts';
import { factor, unitName, weight } from './units.ts';

// On its own, `vitest run` leaves one core idle. Every tool gets them all.
const WORKERS = "maxWorkers: '100%'";

export const packageFolder = (index: number): string => `packages/p${index}`;
const packageName = (index: number): string => `@bench/p${index}`;
const sourceFile = (index: number, unit: number): string =>
  `${packageFolder(index)}/src/${unitName(index, unit)}.ts`;
const testFile = (index: number, unit: number): string =>
  `${packageFolder(index)}/test/${unitName(index, unit)}.test.ts`;

/**
 * A package is a barrel over `units` source files, each with one test file. A unit calls the same
 * unit of each dependency, so a test loads every file below it and enters only a few functions.
 */
export function packageFiles(graph: Graph, units: number, manifest: object = {}): Files {
  const files: Files = {};
  for (const [index, dependencies] of graph.entries()) {
    const folder = packageFolder(index);
    files[`${folder}/package.json`] = {
      name: packageName(index),
      version: '1.0.0',
      private: true,
      type: 'module',
      exports: './src/index.ts',
      scripts: { test: 'vitest run' },
      dependencies: Object.fromEntries(dependencies.map((used) => [packageName(used), '*'])),
      ...manifest,
    };
    files[`${folder}/vitest.config.js`] = `export default { test: { ${WORKERS} } };\n`;
    files[`${folder}/src/index.ts`] = range(units)
      .map((unit) => `export * from './${unitName(index, unit)}.ts';\n`)
      .join('');
    for (const unit of range(units)) {
      files[sourceFile(index, unit)] = unitSource(index, unit, dependencies);
      files[testFile(index, unit)] = unitTest(graph, index, unit);
    }
  }
  return files;
}

export const projectsConfig = `export default { test: { projects: ['packages/*'], ${WORKERS} } };\n`;

export function editSite(graph: Graph, units: number, index: number): EditSite {
  const dependents = withDependents(graph, index);
  return {
    module: packageName(index),
    file: sourceFile(index, 0),
    callers: dependents.map((dependent) => testFile(dependent, 0)),
    dependentTestFiles: dependents.length * units,
    targetSpeedUp: 5,
    edit(source, kind, serial) {
      const statement =
        kind === 'breaking' ? `amount += ${serial};` : `if (amount === -${serial}) return 0;`;
      return source.replace('  const own', `  ${statement}\n$&`);
    },
  };
}

function unitSource(index: number, unit: number, dependencies: number[]): string {
  const name = unitName(index, unit);
  const imports = dependencies.map(
    (used) => `import { ${unitName(used, unit)} } from '${packageName(used)}';\n`,
  );
  const calls = dependencies.map((used) => ` + ${unitName(used, unit)}(amount)`);
  return `${imports.join('')}
const WEIGHT = ${weight(index, unit)};

export function ${name}(amount: number): number {
  const own = amount * WEIGHT;
  return own${calls.join('')};
}

export function ${name}Total(amounts: number[]): number {
  return amounts.reduce((sum, amount) => sum + ${name}(amount), 0);
}

export function ${name}Label(amount: number): string {
  return \`${name}: \${amount.toFixed(2)}\`;
}
`;
}

function unitTest(graph: Graph, index: number, unit: number): string {
  const name = unitName(index, unit);
  return `import { expect, test } from 'vitest';
import { ${name}, ${name}Label, ${name}Total } from '../src/index.ts';

test('weighs an amount', () => {
  expect(${name}(2)).toBe(${2 * factor(graph, index, unit)});
});

test('totals amounts', () => {
  expect(${name}Total([1, 2, 3])).toBe(${6 * factor(graph, index, unit)});
});

test('labels an amount', () => {
  expect(${name}Label(1.5)).toBe('${name}: 1.50');
});
`;
}
