import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { config, doubles, manifest, MATH, single, testFile, triples } from './fixtures.ts';

test("the user's coverage and thresholds neither fail a run nor blur its record", async () => {
  const repo = Repo.create(
    {
      'package.json': manifest('single', { scripts: { test: 'vitest run --coverage' } }),
      'vitest.config.ts': config({
        coverage: {
          enabled: true,
          provider: 'v8',
          thresholds: { functions: 100, autoUpdate: true },
        },
      }),
      'math.ts': MATH,
      'double.test.ts': doubles('./math'),
      'triple.test.ts': triples('./math'),
      'own-profiler.test.ts': testFile(
        `import { Session } from 'node:inspector'; import { double } from './math';`,
        `expect(double(2)).toBe(4);
        const session = new Session();
        session.connect();
        for (const step of ['enable', 'startPreciseCoverage', 'takePreciseCoverage']) session.post('Profiler.' + step);`,
      ),
    },
    'plugins',
  );
  await repo.teach();
  repo.replace('math.ts', 'n * 2', 'n * 20');
  const failed = ['double.test.ts', 'own-profiler.test.ts'];
  expect(await repo.run()).toMatchObject({ ran: failed, failed });
  expect(existsSync(repo.path('coverage'))).toBe(false);
});

test('vite-tsconfig-paths and the Vue plugin keep narrowing', async () => {
  const paths = (dir: string): object => ({
    compilerOptions: { paths: { '@/*': [`./${dir}/*`] } },
  });
  const repo = Repo.create(
    single({
      'vitest.config.ts': `import vue from '@vitejs/plugin-vue';
        import paths from 'vite-tsconfig-paths';
        export default { plugins: [vue(), paths()] };`,
      'tsconfig.json': paths('src'),
      'src/math.ts': MATH,
      'src/props.ts': 'export interface Props { n: number }',
      'src/Price.vue': `<script setup lang="ts">
        import { double } from './math';
        import type { Props } from './props';
        defineProps<Props>();
        </script>
        <template><b>{{ double(n) }}</b></template>`,
      'price.test.ts': testFile(
        `import { h } from 'vue'; import { renderToString } from 'vue/server-renderer'; import Price from '@/Price.vue';`,
        `expect(await renderToString(h(Price, { n: 2 }))).toBe('<b>4</b>');`,
      ),
      'triple.test.ts': triples('@/math'),
    }),
    'plugins',
  );
  await repo.teach();
  repo.write({ 'src/unrelated.ts': MATH });
  expect((await repo.run()).ran).toEqual([]);
  for (const [file, before, after] of [
    ['src/math.ts', 'n * 2', 'n * 20'],
    ['src/Price.vue', 'double(n)', 'double(n + 1)'],
  ] as const) {
    repo.replace(file, before, after);
    expect(await repo.run()).toMatchObject({ ran: ['price.test.ts'], failed: ['price.test.ts'] });
    repo.replace(file, after, before);
  }
  // The plugin reads this file for its types; no import of it is left to run.
  repo.replace('src/props.ts', 'n: number', 'm: number');
  expect((await repo.run()).failed).toEqual(['price.test.ts']);
  repo.write({ 'tsconfig.json': paths('elsewhere') });
  expect((await repo.run()).failed).toEqual(['price.test.ts', 'triple.test.ts']);
});

test('what a plugin crawls at its start, or reads for another module, counts', async () => {
  const repo = Repo.create(
    single({
      'vitest.config.ts': `import fs from 'node:fs/promises';
        let names, release, read;
        const [hasRead, isMathCompiling] = [new Promise((done) => (read = done)), new Promise((done) => (release = done))];
        export default { test: { maxWorkers: 1 }, plugins: [{
          name: 'inline',
          async configResolved() { names = await fs.readdir('parts'); },
          async transform(code, id) {
            if (id.endsWith('/math.ts')) { release(); await hasRead; }
            if (!id.endsWith('/facts.ts')) return;
            await isMathCompiling;
            const text = await fs.readFile('math.ts', 'utf8');
            read();
            return 'export default ' + JSON.stringify([names.length, text.includes('n * 3;')]);
          },
        }] };`,
      'parts/one.ts': '',
      'math.ts': MATH,
      'facts.ts': '',
      'facts.test.ts': testFile(
        '',
        `const [facts] = await Promise.all([import('./facts'), import('./math')]);
        expect(facts.default).toEqual([1, true]);`,
      ),
    }),
  );
  await repo.teach();
  repo.write({ 'parts/two.ts': '' });
  expect((await repo.plan()).ran).toEqual(['facts.test.ts']);
  repo.remove('parts/two.ts');
  repo.replace('math.ts', 'n * 3', 'n * 30');
  expect((await repo.run()).failed).toEqual(['facts.test.ts']);
});
