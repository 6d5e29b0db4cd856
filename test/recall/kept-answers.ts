import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SuiteAnswer } from './ecosystem.ts';
import type { Fault } from './faults.ts';
import { digest, stateFolder } from './repository.ts';

/** The plain suite's answers, so that a second run pays only for ours. */
export class KeptAnswers {
  readonly folder: string;

  constructor(revision: string, seed: number) {
    this.folder = join(stateFolder, `${revision}-seed-${seed}`);
  }

  get(fault: Fault | 'clean'): SuiteAnswer | undefined {
    const path = this.#pathOf(fault);
    return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as SuiteAnswer) : undefined;
  }

  keep(fault: Fault | 'clean', answer: SuiteAnswer): SuiteAnswer {
    const path = this.#pathOf(fault);
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(`${path}.partial`, JSON.stringify(answer));
    renameSync(`${path}.partial`, path);
    return answer;
  }

  // Named by content, so a change to how faults are drawn cannot pair one with another's answer.
  #pathOf(fault: Fault | 'clean'): string {
    const name = fault === 'clean' ? fault : digest(JSON.stringify([fault.file, fault.content]));
    return join(this.folder, `${name}.json`);
  }
}
