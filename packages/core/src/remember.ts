import type { WorkspaceView } from './adapter.ts';
import type { Input } from './inputs.ts';
import { perObject } from './memoize.ts';

/** Keeps what is derived from a file's text until that changes. A missing file has no text. */
export function perFile<T>(
  derive: (text: string, file: string) => T,
): (view: WorkspaceView, file: string) => T {
  const known = new Map<string, { digest: string; value: T }>();
  return (view, file) => {
    const digest = view.digest(`file:${file}`);
    let entry = known.get(file);
    if (entry?.digest !== digest) {
      entry = { digest, value: derive(view.read(file) ?? '', file) };
      known.set(file, entry);
    }
    return entry.value;
  };
}

/** Keeps an answer until a file comes or goes, or one that it read changes. */
export function remember<T>(compute: (view: WorkspaceView) => T): (view: WorkspaceView) => T {
  let known: { files: ReadonlySet<string>; facts: Map<Input, string>; value: T } | undefined;
  return perObject((view: WorkspaceView) => {
    if (
      known?.files === view.files &&
      [...known.facts].every(([input, digest]) => view.digest(input) === digest)
    )
      return known.value;
    const facts = new Map<Input, string>();
    const digest = (input: Input): string => {
      const now = view.digest(input);
      facts.set(input, now);
      return now;
    };
    const value = compute({
      ...view,
      digest,
      exists: (path) => digest(`exists:${path}`) !== 'absent',
      read: (path) => (digest(`file:${path}`), view.read(path)),
    });
    known = { files: view.files, facts, value };
    return value;
  });
}
