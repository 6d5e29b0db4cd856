import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Files } from '../support/npm-workspace.ts';
import type { Repo } from '../support/repo.ts';
import { Gate } from './gate.ts';

/**
 * One workspace, in an adapter's language. `core` has `double` (n * 2), `triple` (n * 3) and a
 * top-level `BASE = 10`. `app` depends on it, and `other` on nothing.
 */
export interface Fixture {
  create(extra?: Files): Repo;
  core: string;
  /** A file holding `7`, which the `data` test reads. */
  data: string;
  tests: Record<'double' | 'triple' | 'base' | 'data' | 'other', string>;
  /** A test file of `app` that reads the first pipe, loads `core`, checks `double`, and reads the second. */
  gated(before: string, after: string): [file: string, source: string];
  /** A test file of `other` that never ends. */
  endless: [file: string, source: string];
  /** A time limit within which its runner starts, even on a busy machine. */
  timeoutSeconds?: number;
  /** It has no footprints finer than a module: a change runs every test that can reach that. */
  skipsByModule?: boolean;
}

/** What every adapter promises. */
export function describeContract(
  name: string,
  { create, core, data, tests, gated, endless, timeoutSeconds = 8, skipsByModule }: Fixture,
) {
  const inApp = [tests.base, tests.data, tests.double].sort();
  const reachingCore = [...inApp, tests.triple].sort();
  const narrowed = (exact: string[], whole = reachingCore) =>
    skipsByModule ? whole : exact.sort();
  const loadingCore = narrowed([tests.base, tests.double, tests.triple]);

  describe(`the adapter contract: ${name}`, () => {
    test("with no record, the module's and its dependents' tests run, and no others", async () => {
      const repo = create();
      repo.replace(core, 'n * 2', 'n * 5');
      const verdict = await repo.run([core]);
      expect(verdict).toMatchObject({
        exitCode: 1,
        failed: [tests.double],
        ran: reachingCore,
      });
      expect(verdict.tasks.find(({ file }) => file === tests.double)?.failures).toEqual([
        expect.objectContaining({
          file: tests.double,
          line: expect.any(Number),
          message: expect.stringContaining('10'),
        }),
      ]);
    });

    test.each([[[]], [['--no-daemon']]])(
      'footprints narrow the run, and undoing costs none %j',
      async (flags) => {
        const repo = create();
        await repo.teach();
        const after = async (file: string, before: string, changed: string) => {
          repo.replace(file, before, changed);
          const { ran, failed } = await repo.run(flags);
          repo.replace(file, changed, before);
          expect(await repo.run(['--all', ...flags])).toMatchObject({ exitCode: 0, ran: [] });
          return { ran, failed };
        };
        expect(await after(core, 'n * 2', 'n * 5')).toEqual({
          ran: narrowed([tests.double]),
          failed: [tests.double],
        });
        expect(await after(core, 'n * 3', '3 * n')).toEqual({
          ran: narrowed([tests.triple]),
          failed: [],
        });
        expect(await after(core, 'BASE = 10', 'BASE = 11')).toEqual({
          ran: loadingCore,
          failed: [tests.base],
        });
        expect(await after(core, 'n * 3', 'n * * 3')).toEqual({
          ran: loadingCore,
          failed: loadingCore,
        });
        expect(await after(data, '7', '8')).toEqual({
          ran: narrowed([tests.data], inApp),
          failed: [tests.data],
        });
      },
    );

    test('a failure is never reused as a verdict, and a deleted file fails its importers', async () => {
      const repo = create();
      await repo.teach();
      repo.remove(core);
      expect(await repo.run()).toMatchObject({ ran: loadingCore, failed: loadingCore });
      expect(await repo.run()).toMatchObject({ ran: loadingCore, failed: loadingCore });
    });

    test('the hook hands over the failure with exit 2, and is silent after the fix', async () => {
      const repo = create();
      await repo.teach();
      repo.replace(core, 'n * 2', 'n * 5');
      expect(await repo.edited(core)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(tests.double),
      });
      repo.replace(core, 'n * 5', 'n + n');
      expect(await repo.edited(core)).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
    });

    test('C1: a pass on bytes that came and went during the run is not stored', async () => {
      const gate = new Gate();
      const [file, source] = gated(gate.before, gate.after);
      const repo = create({ [file]: source });
      await repo.teach();

      repo.replace(core, 'n * 2', 'n * 5');
      gate.arrivals = 0;
      gate.next(
        () => repo.replace(core, 'n * 5', 'n * 2'),
        () => repo.replace(core, 'n * 2', 'n * 5'),
      );
      expect(await repo.run([file])).toMatchObject({ failed: [file] });
      expect(gate.arrivals).toBe(2);
      expect(await repo.run([file])).toMatchObject({ failed: [file] });
    });

    test('C6: a run that is cut short records no pass', async () => {
      const gate = new Gate();
      const [file, source] = gated(gate.before, gate.after);
      const repo = create({ [file]: source });
      const running = repo.affected(['run', '--no-daemon', file]);
      gate.next(
        () => {},
        async () => {
          running.kill('SIGINT');
          await running;
        },
      );
      expect((await running).exitCode).toBe(130);
      expect(await repo.plan([file])).toMatchObject({ ran: [file] });
    });

    test('a test that never ends is not verified, and the others still get their verdict', async () => {
      const [file, source] = endless;
      const repo = create({ [file]: source, 'affected.config.json': { timeoutSeconds } });
      const verdict = await repo.run(['--all']);
      expect(verdict).toMatchObject({ exitCode: 3, failed: [], unverified: [file] });
      expect(verdict.tasks.filter(({ status }) => status === 'passed')).toHaveLength(5);
      repo.remove(file);
      expect(await repo.run(['--all'])).toMatchObject({ exitCode: 0 });
    });

    test('after any edits, exactly the tests whose values are wrong fail', async () => {
      const repo = create();
      const [source, number] = [repo.read(core), repo.read(data)];
      const value = (right: string, ...others: string[]) =>
        fc.constantFrom(right, right, ...others);
      const states = fc.record({
        double: value('n * 2', 'n + n', 'n * 4'),
        triple: value('n * 3', '3 * n', 'n * 9'),
        base: value('10', '10', '12'),
        data: value('7', '6'),
      });
      for (const state of await fc.sample(states, { seed: 2027, numRuns: 12 })) {
        repo.write({
          [core]: source
            .replace('n * 2', state.double)
            .replace('n * 3', state.triple)
            .replace('BASE = 10', `BASE = ${state.base}`),
          [data]: number.replace('7', state.data),
        });
        const wrong = [
          state.double === 'n * 4' && tests.double,
          state.triple === 'n * 9' && tests.triple,
          state.base === '12' && tests.base,
          state.data === '6' && tests.data,
        ];
        expect((await repo.run()).failed, JSON.stringify(state)).toEqual(
          wrong.filter(Boolean).sort(),
        );
      }
    });
  });
}
