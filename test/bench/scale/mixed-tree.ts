import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildFiles, visibleParts } from '../../recall/gradle/fixture.ts';
import {
  commitWorkspace,
  installWorkspace,
  VITEST,
  writeFiles,
  type Files,
} from '../../support/npm-workspace.ts';
import { layeredGraph, range, type Graph } from '../layered-graph.ts';
import type { EditSite } from '../suite.ts';
import { functionSite, projectFiles } from '../suites/pytest-workspace.ts';
import { benchPython } from '../suites/pytest.ts';
import { editSite, packageFiles } from '../suites/vitest-workspace.ts';

const FILES_PER_MODULE = 100;
const TESTS_PER_MODULE = 4;
/** What is left of a module after its manifest, its tests and their subjects. */
const PLAIN_FILES = FILES_PER_MODULE - 2 * TESTS_PER_MODULE - 2;
const SHARES = { js: 0.6, python: 0.25, gradle: 0.15 };

/** npm packages, Python projects and a Gradle build in one repository, a module for each 100 files. */
export class MixedTree {
  readonly modules: number;
  /** A function in a module that nothing depends on. */
  readonly sites: Record<keyof typeof SHARES, Pick<EditSite, 'file' | 'edit'>>;
  readonly #js: Graph;
  readonly #python: Graph;
  readonly #gradle: Graph;

  constructor(files: number) {
    this.modules = Math.round(files / FILES_PER_MODULE);
    const graphOf = (share: number): Graph => layeredGraph(Math.round(this.modules * share));
    this.#js = graphOf(SHARES.js);
    this.#python = graphOf(SHARES.python);
    this.#gradle = graphOf(SHARES.gradle);
    const [python, gradle] = [this.#python.length - 1, this.#gradle.length - 1];
    const pythonSite = functionSite(this.#python, TESTS_PER_MODULE, python);
    this.sites = {
      js: editSite(this.#js, TESTS_PER_MODULE, this.#js.length - 1),
      python: { ...pythonSite, file: `python/p${python}/${pythonSite.file}` },
      gradle: {
        file: `jvm/p${gradle}/src/main/java/p${gradle}/Unit0.java`,
        edit: (source, kind, serial) =>
          source.replace(
            'weigh(int amount) {',
            kind === 'breaking'
              ? `$& amount += ${serial};`
              : `$& if (amount == -${serial}) return 0;`,
          ),
      },
    };
  }

  /** With `nx`, its version, Nx knows every module too. */
  async create(root: string, nx?: string): Promise<void> {
    const devDependencies = { ...VITEST, ...(nx !== undefined && { nx }) };
    writeFiles(root, {
      'package.json': {
        private: true,
        type: 'module',
        workspaces: ['packages/*'],
        devDependencies,
      },
      '.gitignore': 'node_modules/\n.nx/\n.venv\n__pycache__/\n.pytest_cache/\n.gradle/\nbuild/\n',
      ...packageFiles(this.#js, TESTS_PER_MODULE),
      ...(nx !== undefined && this.#nxFiles()),
    });
    for (const index of this.#js.keys())
      writeFiles(join(root, 'packages', `p${index}`), plainFiles('src', typeScriptPart));
    this.#writePython(join(root, 'python'));
    this.#writeGradle(join(root, 'jvm'));
    symlinkSync(benchPython(), join(root, '.venv'), 'junction');
    await installWorkspace(root, devDependencies);
    await commitWorkspace(root);
  }

  #writePython(folder: string): void {
    const all = Object.entries(projectFiles(this.#python, TESTS_PER_MODULE));
    for (const [index, dependencies] of this.#python.entries()) {
      const below = new Set(dependencies);
      for (const used of below) for (const next of this.#python[used] ?? []) below.add(next);
      const sources = ['src', ...[...below].map((used) => `../p${used}/src`)];
      writeFiles(join(folder, `p${index}`), {
        ...Object.fromEntries(all.filter(([file]) => file.includes(`/p${index}/`))),
        ...plainFiles(`src/p${index}`, pythonPart),
        'pyproject.toml': `[project]
name = "py${index}"
version = "1.0.0"
dependencies = ${JSON.stringify(dependencies.map((used) => `py${used}`))}

[tool.pytest.ini_options]
pythonpath = ${JSON.stringify(sources)}
`,
      });
    }
  }

  #writeGradle(folder: string): void {
    writeFiles(folder, buildFiles(this.#gradle));
    for (const index of this.#gradle.keys()) {
      writeFiles(folder, visibleParts(this.#gradle, index));
      writeFiles(join(folder, `p${index}`), plainFiles(`src/main/java/p${index}`, javaPart));
    }
  }

  #nxFiles(): Files {
    const projects = (folder: string, graph: Graph): [string, object][] =>
      graph.map((dependencies, index) => [
        `${folder}/p${index}/project.json`,
        {
          name: `${folder}${index}`,
          implicitDependencies: dependencies.map((used) => `${folder}${used}`),
        },
      ]);
    return {
      'nx.json': { analytics: false, neverConnectToCloud: true },
      ...Object.fromEntries([
        ...projects('python', this.#python),
        ...projects('jvm', this.#gradle),
      ]),
    };
  }
}

type Part = (folder: string, index: number) => [name: string, text: string];

/** Source in folders of ten, each file using the one before it, with some data and prose. */
function plainFiles(base: string, part: Part): Files {
  const entries = range(PLAIN_FILES).map((index): [string, string] => {
    const folder = `${base}/area${Math.floor(index / 10)}`;
    if (index % 30 === 9) return [`${folder}/README.md`, `# ${folder}\n`];
    if (index % 10 === 9) return [`${folder}/table.json`, JSON.stringify(range(index))];
    const [name, text] = part(folder, index);
    return [`${folder}/${name}`, text];
  });
  return Object.fromEntries(entries);
}

/** About 2 KB for each file. */
function functions(write: (position: number) => string): string {
  return range(20).map(write).join('\n');
}

function typeScriptPart(_folder: string, index: number): [string, string] {
  const head =
    index % 10 === 0
      ? 'const before = Math.abs;'
      : `import { step0 as before } from './part${index - 1}.ts';`;
  const body = functions(
    (position) =>
      `export function step${position}(amount: number): number {\n  return before(amount) * ${index} + ${position};\n}\n`,
  );
  return [`part${index}.ts`, `${head}\n\n${body}`];
}

function pythonPart(_folder: string, index: number): [string, string] {
  const head = index % 10 === 0 ? 'before = abs' : `from .part${index - 1} import step0 as before`;
  const body = functions(
    (position) =>
      `\ndef step${position}(amount: int) -> int:\n    return before(amount) * ${index} + ${position}\n`,
  );
  return [`part${index}.py`, `${head}\n\n${body}`];
}

function javaPart(folder: string, index: number): [string, string] {
  const before = index % 10 === 0 ? 'Math.abs' : `Part${index - 1}.step0`;
  const body = functions(
    (position) =>
      `  public static int step${position}(int amount) {\n    return ${before}(amount) * ${index} + ${position};\n  }\n`,
  );
  const name = folder.split('/').slice(-2).join('.');
  return [`Part${index}.java`, `package ${name};\n\npublic class Part${index} {\n${body}}\n`];
}
