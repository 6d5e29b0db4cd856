import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { onExit } from '../support/on-exit.ts';
import type { Fault } from './faults.ts';
import { digest, stateFolder } from './repository.ts';

const undoSchema = z.object({
  path: z.string(),
  originalBase64: z.string(),
  mode: z.number(),
  planted: z.string().optional(),
});
type Undo = z.infer<typeof undoSchema>;

/** Runs `action` with the fault on disk, and puts the file back however that ends. */
export async function withFault<T>(
  root: string,
  fault: Fault,
  action: () => Promise<T>,
): Promise<T> {
  const path = join(root, fault.file);
  const undo: Undo = {
    path,
    originalBase64: readFileSync(path, 'base64'),
    mode: statSync(path).mode,
    planted: fault.content,
  };
  // No handler runs on SIGKILL, so the way back is also kept on disk.
  mkdirSync(stateFolder, { recursive: true });
  writeFileSync(journalOf(root), JSON.stringify(undo));
  const callOff = onExit(() => restore(root, undo));
  try {
    if (fault.content === undefined) rmSync(path);
    else writeFileSync(path, fault.content);
    return await action();
  } finally {
    restore(root, undo);
    callOff();
  }
}

/** Undoes the fault that a killed run left, unless the file has been edited since. */
export function restoreAfterKill(root: string): void {
  if (!existsSync(journalOf(root))) return;
  const undo = undoSchema.parse(JSON.parse(readFileSync(journalOf(root), 'utf8')));
  const current = existsSync(undo.path) ? readFileSync(undo.path, 'utf8') : undefined;
  if (current !== undo.planted) return rmSync(journalOf(root));
  restore(root, undo);
  console.log(`Restored ${undo.path}, which a killed run left with a fault.`);
}

function restore(root: string, { path, originalBase64, mode }: Undo): void {
  writeFileSync(path, originalBase64, 'base64');
  chmodSync(path, mode);
  rmSync(journalOf(root), { force: true });
}

function journalOf(root: string): string {
  return join(stateFolder, `undo-${digest(root)}.json`);
}
