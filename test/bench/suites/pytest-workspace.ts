import type { Files } from '../../support/npm-workspace.ts';
import { range, withDependents, type Graph } from '../layered-graph.ts';
import { harmlessStatement, harmlessTopLevel } from '../python-edits.ts';
import type { EditSite } from '../suite.ts';
import { factor, unitName, weight } from './units.ts';

const PROJECT = 'bench';

const sourceFile = (index: number, unit: number): string =>
  `src/p${index}/${unitName(index, unit)}_unit.py`;
const testFile = (index: number, unit: number): string =>
  `tests/p${index}/test_${unitName(index, unit)}.py`;

/** The Vitest workspace's shape, in one project so that one testmon database covers it all. */
export function projectFiles(graph: Graph, units: number): Files {
  const files: Files = {
    'pyproject.toml': `[project]
name = "${PROJECT}"
version = "1.0.0"

[tool.pytest.ini_options]
pythonpath = ["src"]
testpaths = ["tests"]
`,
  };
  for (const [index, dependencies] of graph.entries()) {
    files[`src/p${index}/__init__.py`] = range(units)
      .map((unit) => `from .${unitName(index, unit)}_unit import *\n`)
      .join('');
    for (const unit of range(units)) {
      files[sourceFile(index, unit)] = unitSource(index, unit, dependencies);
      files[testFile(index, unit)] = unitTest(graph, index, unit);
    }
  }
  return files;
}

export function functionSite(graph: Graph, units: number, index: number): EditSite {
  const dependents = withDependents(graph, index);
  return {
    module: PROJECT,
    file: sourceFile(index, 0),
    callers: dependents.map((dependent) => testFile(dependent, 0)),
    dependentTestFiles: dependents.length * units,
    edit(source, kind, serial) {
      const statement = kind === 'breaking' ? `amount += ${serial}` : harmlessStatement(serial);
      return source.replace('    own =', `    ${statement}\n$&`);
    },
  };
}

export function topLevelSite(graph: Graph, units: number, index: number): EditSite {
  return {
    ...functionSite(graph, units, index),
    edit: (source, kind, serial) =>
      source + (kind === 'breaking' ? `\n\nWEIGHT += ${serial}\n` : harmlessTopLevel(serial)),
  };
}

function unitSource(index: number, unit: number, dependencies: number[]): string {
  const name = unitName(index, unit);
  const imports = dependencies.map((used) => `from p${used} import ${unitName(used, unit)}\n`);
  const calls = dependencies.map((used) => ` + ${unitName(used, unit)}(amount)`);
  return `${imports.join('')}
WEIGHT = ${weight(index, unit)}


def ${name}(amount: int) -> int:
    own = amount * WEIGHT
    return own${calls.join('')}


def ${name}_total(amounts: list[int]) -> int:
    return sum(${name}(amount) for amount in amounts)


def ${name}_label(amount: float) -> str:
    return f"${name}: {amount:.2f}"
`;
}

function unitTest(graph: Graph, index: number, unit: number): string {
  const name = unitName(index, unit);
  return `from p${index} import ${name}, ${name}_label, ${name}_total


def test_weighs_an_amount() -> None:
    assert ${name}(2) == ${2 * factor(graph, index, unit)}


def test_totals_amounts() -> None:
    assert ${name}_total([1, 2, 3]) == ${6 * factor(graph, index, unit)}


def test_labels_an_amount() -> None:
    assert ${name}_label(1.5) == "${name}: 1.50"
`;
}
