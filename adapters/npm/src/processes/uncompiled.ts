import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, type Shape } from '@affected/core';
import { unrecorded } from '@affected/process/recorder/index';
import { shapeOf, type Format } from '../shape.ts';

/** With a format after it, the variant of a file that Node.js ran as it is. Any host knows its shape. */
export const UNCOMPILED = 'uncompiled ';

/** The code that V8 gets for a file which no loader compiles. */
export function textOf(path: string, format: Format): string | undefined {
  const bytes = attempt(() => unrecorded(() => readFileSync(path)));
  return bytes && new TextDecoder('utf8', { ignoreBOM: format === 'commonjs' }).decode(bytes);
}

export function uncompiledShapeOf(file: string, variant: string, root: string): Shape | undefined {
  const format = variant.slice(UNCOMPILED.length) as Format;
  return shapeOf(textOf(join(root, file), format), format, root);
}
