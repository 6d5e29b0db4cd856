import type { Objector } from '@affected/claude';
import { attempt, childOf, digestOf, folderOf, foldersOf, groupBy } from '@affected/core';
import { clip, listSome } from '@affected/report';
import type { Engine } from '@affected/scheduler';
import { CONFIG_FILE } from '@affected/workspace';
import picomatch from 'picomatch';
import * as z from 'zod';
import { protectionIn } from './compile.ts';
import { protector } from './guards.ts';
import { readRecipes, type Settings } from './settings.ts';

const OBJECTION_LIMIT = 700;

const notesSchema = z.object({
  /** A digest of the paths that were protected when the checksums were taken. */
  rules: z.string(),
  /** Per file, its checksum at the start and each that has been objected to or excused. */
  accepted: z.array(z.tuple([z.string(), z.array(z.string())])),
  /** The last prompt that met an objection. */
  objectedIn: z.string().optional(),
});

/** Notices by checksum the changes to protected files that no guard saw, such as a shell command's. */
export class ProtectedFiles implements Objector {
  readonly #state: Engine['state'];
  /** The session and the state of the disk in which every change was last accounted for. */
  #settled = '';

  constructor(state: Engine['state']) {
    this.#state = state;
  }

  noteStart(session: string, changed: readonly string[] = []): void {
    const settings = this.#settings();
    if (!settings) return;
    const { disk, store } = this.#state;
    const accepted = new Map(this.#files(settings).map((file) => [file, [disk.contentOf(file)]]));
    for (const file of changed.filter(protector(protectionIn(settings)))) accepted.set(file, []);
    store.write('protected', this.#keyOf(session), {
      rules: rulesIn(settings),
      accepted: [...accepted],
    });
  }

  /** Objects to each change once, and once in a prompt, so that a file that cannot be restored traps nobody. */
  objection(
    session: string,
    prompt = '',
    isByOthers: (file: string) => boolean,
  ): string | undefined {
    const { disk, store } = this.#state;
    const now = `${session} ${disk.generation}`;
    const settings = now === this.#settled ? undefined : this.#settings();
    this.#settled = now;
    if (!settings) return undefined;
    const notes = store.read('protected', this.#keyOf(session), notesSchema);
    if (notes?.rules !== rulesIn(settings)) return void this.noteStart(session);

    const accepted = new Map(notes.accepted);
    const changed = [...new Set([...accepted.keys(), ...this.#files(settings)])].filter((file) => {
      const [known, now] = [accepted.get(file) ?? ['absent'], disk.contentOf(file)];
      return !known.includes(now) && accepted.set(file, [...known, now]);
    });
    if (changed.length === 0) return undefined;
    const blamed =
      prompt && notes.objectedIn === prompt ? [] : changed.filter((file) => !isByOthers(file));
    store.write('protected', this.#keyOf(session), {
      ...notes,
      accepted: [...accepted],
      objectedIn: blamed.length > 0 ? prompt : notes.objectedIn,
    });
    if (blamed.length === 0) return undefined;

    const reasonFor = protector(protectionIn(settings));
    const lines = groupBy(blamed, (file) => reasonFor(file) ?? '').map(
      (files) => `  ${listSome(files, 3)}: ${reasonFor(files[0])}`,
    );
    const head = 'Protected files have changed. Undo that, or tell the user why it was needed.';
    return clip([head, ...lines].join('\n'), OBJECTION_LIMIT);
  }

  /** Nothing if no path is protected. The client reports a mistake in the config. */
  #settings(): Settings | undefined {
    const settings = attempt(() => readRecipes(this.#state.disk.read(CONFIG_FILE)));
    return settings?.protect.length ? settings : undefined;
  }

  /** Ignored files count too, but an ignored folder is searched only if a pattern leads into it. */
  #files(settings: Settings): string[] {
    const { disk, tree } = this.#state;
    const reasonFor = protector(protectionIn(settings));
    const bases = settings.protect
      .flatMap(({ paths }) => paths)
      .map((path) => picomatch.scan(folderOf(path)).base)
      .filter((base) => base !== '');
    const searched = new Set(bases);
    const folders = new Set(['.', ...bases, ...foldersOf(tree.files)]);
    const files = new Set(bases);
    for (const folder of folders) {
      const listing = disk.listingOf(folder);
      for (const name of listing.names) {
        const path = childOf(folder, name);
        if (!listing.folders.has(name)) files.add(path);
        else if (searched.has(folder) || reasonFor(path)) {
          searched.add(path);
          folders.add(path);
        }
      }
    }
    return [...files].filter((file) => reasonFor(file) && disk.typeOf(file) === 'file');
  }

  #keyOf(session: string): string {
    return `${this.#state.disk.root}\0${session}`;
  }
}

function rulesIn({ protect }: Settings): string {
  return digestOf(protect.map(({ paths }) => paths));
}
