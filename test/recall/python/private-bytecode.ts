import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { scratchFolder } from '../../support/on-exit.ts';
import { digest } from '../repository.ts';

/**
 * Python trusts bytecode whose source has the same size and second. The plain suite keeps its own,
 * checked by content, so that it neither runs stale code nor clears any away for `affected`.
 */
export class PrivateBytecode {
  /** For PYTHONPYCACHEPREFIX. */
  readonly folder: string = scratchFolder('bytecode');
  readonly #digests = new Map<string, string>();

  dropChanged(sourcePaths: string[]): void {
    for (const path of sourcePaths.filter(existsSync)) {
      const current = digest(readFileSync(path, 'latin1'));
      if (this.#digests.get(path) === current) continue;
      this.#digests.set(path, current);
      const mirror = join(this.folder, dirname(path).slice(parse(path).root.length));
      for (const name of existsSync(mirror) ? readdirSync(mirror) : []) {
        if (name.startsWith(`${basename(path, '.py')}.`) && name.endsWith('.pyc'))
          rmSync(join(mirror, name));
      }
    }
  }
}
