import { execaSync } from 'execa';
import { expect } from 'vitest';
import { blocked, SILENT, told } from '../support/answers.ts';
import type { Checkpoint } from '../support/checkpoint.ts';
import { settled } from '../support/daemon.ts';
import type { Files } from '../support/npm-workspace.ts';
import { ROUND, SHOP, TOTAL_TEST } from '../support/projects.ts';
import type { Repo } from '../support/repo.ts';

export const GREETED = { claude: expect.stringMatching(/run by themselves.*\n.*affected run.*$/) };

/** The shop, with a test that reports each of its runs. */
export function watchedShop({ client }: Checkpoint): Files {
  return { ...SHOP, [TOTAL_TEST]: `${SHOP[TOTAL_TEST]}${client}\nawait visit('total', '');\n` };
}

/** A break, a fix, an undo, and a break that no edit tool made. */
export async function expectMainJob(repo: Repo, checkpoint: Checkpoint): Promise<void> {
  const original = repo.read(ROUND);
  await repo.teach();
  expect(told(await repo.sessionStart())).toEqual(GREETED);

  repo.replace(ROUND, 'Math.round(', 'Math.floor(');
  const broken = await repo.edited(ROUND);
  expect(broken).toMatchObject(blocked(`1 test fails after the edit to ${ROUND}`));
  expect(broken.stderr).toContain(`${TOTAL_TEST}:5  adds tax`);
  expect(broken.stderr).toMatch(/107.*108|108.*107/s);
  expect(broken.stderr).toContain(`Rerun: affected run ${ROUND}`);
  expect(broken.stderr).not.toContain('No earlier result');
  expect(broken.stderr.length).toBeLessThanOrEqual(2000);

  // An edit that overtook the end of that run could cost another.
  await settled(repo);
  repo.replace(ROUND, 'Math.floor(', 'Math.ceil(');
  expect(await repo.edited(ROUND)).toMatchObject(SILENT);
  expect(checkpoint.visits).toHaveLength(3);

  repo.write({ [ROUND]: original });
  expect(await repo.edited(ROUND)).toMatchObject(SILENT);
  expect(await repo.stop()).toMatchObject(SILENT);
  expect(checkpoint.visits).toHaveLength(3);

  execaSync('sed', ['-i.orig', 's/Math.round/Math.floor/', repo.path(ROUND)]);
  repo.remove(`${ROUND}.orig`);
  repo.commit();
  expect(await repo.stop({ prompt_id: 'second' })).toMatchObject(
    blocked(`${TOTAL_TEST}:5  adds tax`),
  );
}
