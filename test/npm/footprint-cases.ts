import type { Files } from '../support/npm-workspace.ts';
import { doubles, MATH, testFile } from './fixtures.ts';

/** A package whose `case.test.ts` passes until `edit` is written. */
export interface Case {
  files: Files;
  edit: Files;
}

const FS = `import fs from 'node:fs'; const here = (name) => import.meta.dirname + '/' + name;`;
const check = (head: string, body: string): Files => ({ 'case.test.ts': testFile(head, body) });
const value = (n: number): string => `export default ${n};\n`;
const idle = (body: string): string => `${MATH}export function idle() { ${body} }\n`;
const USES_MATH = { 'case.test.ts': doubles('./math') };

/** Edits to code that the test never entered, or never imported by name. */
export const CODE_CASES: Record<string, Case> = {
  'hoisted-mock': {
    files: {
      ...check(`import './helper';`, `expect((await import('./one')).default).toBe(1);`),
      'one.ts': value(1),
      'helper.ts': `import { vi } from 'vitest';\nexport function idle() { vi.fn(); }`,
    },
    edit: {
      'helper.ts': `import { vi } from 'vitest';\nexport function idle() { vi.mock('./one', () => ({ default: 2 })); }`,
    },
  },
  'import-comes-into-use': {
    files: {
      ...USES_MATH,
      'math.ts': `import bomb from './bomb';\n${idle('')}`,
      'bomb.ts': `throw new Error('loaded');`,
    },
    edit: { 'math.ts': `import bomb from './bomb';\n${idle('return bomb;')}` },
  },
  'syntax-error': {
    files: { ...USES_MATH, 'math.ts': idle('') },
    edit: { 'math.ts': idle('return (;') },
  },
  'bom-and-crlf': {
    files: {
      'case.test.ts': doubles('./math.js'),
      'math.js': `\uFEFF// é😀\n${MATH}`.replaceAll('\n', '\r\n'),
    },
    edit: { 'math.js': `\uFEFF// é😀\n${MATH.replace('n * 2', 'n * 5')}`.replaceAll('\n', '\r\n') },
  },
  'reset-modules': {
    files: {
      ...check(
        '',
        `expect((await import('./math')).double(2)).toBe(4); vi.resetModules(); await import('./math');`,
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 2', 'n * 5') },
  },
  'import-actual': {
    files: {
      ...check(
        `import { double } from './math'; vi.mock('./math', async (actual) => ({ ...(await actual()) }));`,
        'expect(double(2)).toBe(4);',
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 2', 'n * 5') },
  },
  spied: {
    files: {
      ...check(
        `import { double } from './math'; vi.mock('./math', { spy: true });`,
        'expect(double(2)).toBe(4);',
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 2', 'n * 5') },
  },
  automocked: {
    files: {
      ...check(
        `import { triple } from './math'; vi.mock('./math');`,
        'expect(triple(2)).toBeUndefined();',
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('triple', 'thrice') },
  },
  'with-query': {
    files: {
      ...check(
        `import './math'; import { double } from './math?copy';`,
        'expect(double(2)).toBe(4);',
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 2', 'n * 5') },
  },
  'raw-source': {
    files: {
      ...check(
        `import './math'; import text from './math.ts?raw';`,
        `expect(text).toContain('n * 3');`,
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 3', 'n * 5') },
  },
  'mock-file-appears': {
    files: {
      ...check(
        `import { double } from './math'; vi.mock('./math');`,
        'expect(double(2)).toBeUndefined();',
      ),
      'math.ts': MATH,
    },
    edit: { '__mocks__/math.ts': MATH },
  },
  'caught-missing-import': {
    files: check(`const name = './optional';`, `await expect(import(name)).rejects.toThrow();`),
    edit: { 'optional.ts': value(1) },
  },
  'glob-gains-a-file': {
    files: {
      ...check(`import { all } from './all';`, 'expect(Object.keys(all)).toHaveLength(1);'),
      'all.ts': `export const all = import.meta.glob('./parts/**/*.ts');`,
      'parts/deep/one.ts': value(1),
    },
    edit: { 'parts/deep/two.ts': value(2) },
  },
  'file-shadows-folder': {
    files: {
      ...check(`import foo from './user';`, 'expect(foo).toBe(1);'),
      'user.ts': `export { default } from './foo';`,
      'foo/index.ts': value(1),
    },
    edit: { 'foo.ts': value(2) },
  },
};

/** These rest on V8 and on our own split of the code, whatever compiled it. */
export const SHAPE_CASES: Record<string, Case> = {
  'source-read': {
    files: {
      ...check(`import { triple } from './math';`, `expect(String(triple)).toContain('n * 3');`),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 3', '3 * n') },
  },
  'early-error': {
    files: { 'case.test.ts': doubles('./math.js'), 'math.js': idle('') },
    edit: { 'math.js': idle('return /(?<a>.)(?<a>.)/;') },
  },
  'entered-on-import': {
    files: {
      ...check(`import { six } from './math';`, 'expect(six).toBe(6);'),
      'math.ts': `${MATH}export const six = triple(2);`,
    },
    edit: { 'math.ts': `${MATH.replace('n * 3', 'n * 4')}export const six = triple(2);` },
  },
  'entered-from-optimised-code': {
    files: {
      ...check(
        `import { double, triple } from './math';`,
        `let last; for (let i = 0; i <= 3e6; i++) last = i < 3e6 ? triple(i) : double(2); expect(last).toBe(4);`,
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 2', 'n * 5') },
  },
  'class-members': {
    files: {
      ...check(`import { Box } from './box';`, 'expect(new Box().size).toBe(1);'),
      'box.ts':
        'export class Box { #grow = (a) => (b) => a + b; get size() { return this.#grow(0)(1); } }',
    },
    edit: {
      'box.ts':
        'export class Box { #grow = (a) => (b) => a - b; get size() { return this.#grow(0)(1); } }',
    },
  },
  required: {
    files: {
      ...check(
        `import { createRequire } from 'node:module';`,
        `expect(createRequire(import.meta.url)('./one.cjs')).toBe(1);`,
      ),
      'one.cjs': `module.exports = require('./inner.cjs');`,
      'inner.cjs': 'module.exports = 1;',
    },
    edit: { 'inner.cjs': 'module.exports = 2;' },
  },
};

/** The files end in `.ts` where they can, since any other kind counts even if no record names it. */
export const DISK_CASES: Record<string, Case> = {
  read: {
    files: {
      ...check(
        `${FS} import './math';`,
        `expect(await fs.promises.readFile(here('math.ts'), 'utf8')).toContain('n * 3');`,
      ),
      'math.ts': MATH,
    },
    edit: { 'math.ts': MATH.replace('n * 3', '3 * n') },
  },
  streamed: {
    files: {
      ...check(
        FS,
        `expect(String(await fs.createReadStream(here('one.ts')).toArray())).toContain('1');`,
      ),
      'one.ts': value(1),
    },
    edit: { 'one.ts': value(2) },
  },
  listed: {
    files: {
      ...check(FS, `expect(fs.readdirSync(here('parts'))).toHaveLength(1);`),
      'parts/one.ts': '',
    },
    edit: { 'parts/two.ts': '' },
  },
  probed: {
    files: check(FS, `expect(fs.existsSync(here('flag.ts'))).toBe(false);`),
    edit: { 'flag.ts': '' },
  },
  copied: {
    files: {
      ...check(
        `${FS} import { tmpdir } from 'node:os';`,
        `const { path: dir } = fs.mkdtempDisposableSync(tmpdir() + '/affected-copy-');
        fs.readFileSync(fs.mkstempSync(dir + '/own').path);
        fs.cpSync(here('[seed]'), dir, { recursive: true });
        const text = fs.readFileSync(dir + '/one.ts', 'utf8');
        fs.rmSync(dir, { recursive: true });
        expect(text).toContain('1');`,
      ),
      '[seed]/one.ts': value(1),
    },
    edit: { '[seed]/one.ts': value(2) },
  },
  'appended-then-read': {
    files: {
      ...check(
        FS,
        `fs.appendFileSync(here('one.ts'), ''); expect(fs.readFileSync(here('one.ts'), 'utf8')).toContain('1');`,
      ),
      'one.ts': value(1),
    },
    edit: { 'one.ts': value(2) },
  },
  worker: {
    files: {
      ...check(
        `${FS} import { Worker } from 'node:worker_threads'; import { once } from 'node:events';`,
        `expect(await once(new Worker(here('main.js')), 'message')).toEqual([1]);`,
      ),
      'main.js': `import { parentPort } from 'node:worker_threads'; import one from './one.js'; parentPort.postMessage(one);`,
      'one.js': value(1),
    },
    edit: { 'one.js': value(2) },
  },
};

export const J4_CASES: Record<string, Case> = {
  'computed-path': {
    files: {
      ...check(
        `const name = ['o', 'ne'].join('');`,
        `expect((await import(import.meta.dirname + '/' + name)).default).toBe(1);`,
      ),
      'one.ts': value(1),
    },
    edit: { 'one.ts': value(2) },
  },
  'raw-glob': {
    files: {
      ...check(
        `const pages = import.meta.glob('./*.md', { query: '?raw', import: 'default', eager: true });`,
        `expect(Object.values(pages)).toEqual(['one']);`,
      ),
      'page.md': 'one',
    },
    edit: { 'page.md': 'two' },
  },
  snapshot: {
    files: {
      ...check('', 'expect(1).toMatchSnapshot();'),
      '__snapshots__/case.test.ts.snap': '// Vitest Snapshot v1\n\nexports[`works 1`] = `1`;\n',
    },
    edit: {
      '__snapshots__/case.test.ts.snap': '// Vitest Snapshot v1\n\nexports[`works 1`] = `2`;\n',
    },
  },
};
