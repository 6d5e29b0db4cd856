import { parentOf, splitInput, type Input } from '@affected/core';
import { wrap } from '@affected/process/recorder/access';
import { unrecorded } from '@affected/process/recorder/index';
import { Disk } from '@affected/workspace/disk';

/** A disk whose own reads are not taken for the runner's. */
export function unrecordedDisk(root: string): Disk {
  const disk = new Disk(root);
  for (const method of Object.getOwnPropertyNames(Disk.prototype)) wrap(disk, method, unrecorded);
  return disk;
}

/** Makes the disk's next sweep report a change to the input. */
export function watch(disk: Disk, input: Input): void {
  const [kind, path] = splitInput(input);
  if (kind === 'file' || kind === 'exists') disk.contentOf(path);
  else if (kind === 'dir' || kind === 'glob') disk.listingOf(path);
}

/** The same, for an input that decides how an import resolves. */
export function watchLookup(disk: Disk, input: Input): void {
  const [kind, path] = splitInput(input);
  watch(disk, kind === 'stem' ? `dir:${parentOf(path)}` : input);
}
