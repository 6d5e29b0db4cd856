import type { Ecosystem } from '../../recall/ecosystem.ts';
import { KeptClient } from '../../recall/kept-client.ts';
import { withFault } from '../../recall/plant.ts';
import type { Repository } from '../../recall/repository.ts';
import type { Section } from '../report.ts';
import { wide, type Breakable } from '../wide.ts';
import { breakingEdits } from './breaking-edits.ts';
import type { RepositorySettings } from './contender.ts';

export async function* wideSections(
  repository: Repository,
  ecosystem: Ecosystem,
  { seed, samples }: RepositorySettings,
): AsyncGenerator<Section> {
  const client = new KeptClient(repository, ecosystem.env);
  const first = await client.learn(() => client.run(['run', '--all']));
  yield { title: 'First full run', samples: { 'affected run --all': [first] }, targets: [] };
  for (const edit of breakingEdits(repository, ecosystem)(seed, 1)) {
    const breakable: Breakable = {
      file: edit().file,
      whileBroken: (action) => withFault(repository.root, edit(), action),
    };
    yield await wide(client, breakable, samples);
  }
}
