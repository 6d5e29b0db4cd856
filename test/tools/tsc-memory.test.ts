import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { Classic, type Compiler } from '../../adapters/tools/src/types/tsc/classic.ts';
import { Files } from '../../adapters/tools/src/types/tsc/files.ts';
import type { Request } from '../../adapters/tools/src/types/tsc/protocol.ts';
import { writeFiles } from '../support/npm-workspace.ts';
import { scratch } from '../support/repo.ts';

const BUILT_IN =
  'Array<T> Boolean Function IArguments Number Object RegExp String CallableFunction NewableFunction';
const TEXTS = [
  null,
  'export const value = 1;',
  'export const value = "";',
  'export const value = shared;',
  'export { value } from "./b";',
  'import { value as given } from "./c"; export const value = given;',
  'import { value as given } from "./a"; export const value: number = given;',
  'declare const shared: string;',
  'declare global { const shared: number } export const value = 1;',
  'export const (',
  'export class Box { private inner = 1 } export const value = 1;',
  'export class Box { private inner = "" } export const value = 1;',
  'import { Box } from "./c"; export const value: number = new Box()["inner"];',
];
const edit = fc.tuple(
  fc.constantFrom('a.ts', 'b.ts', 'b/index.ts', 'c.ts', 'd.ts'),
  fc.constantFrom(...TEXTS),
);

/** Which file of a cycle gets the error depends on the order in which they are checked. */
function namesOf(errors: { file?: string | undefined; code: number }[], root: string): Set<string> {
  return new Set(
    errors.map(({ file, code }) =>
      [2303, 7022].includes(code) ? 'a cycle' : `${file?.slice(root.length)} ${code}`,
    ),
  );
}

test('a warm compiler that is given texts finds what tsc finds once they are on disk', async () => {
  const base = {
    'tsconfig.json': { compilerOptions: { noLib: true, types: [], module: 'preserve' } },
    'lib.d.ts': BUILT_IN.replace(/\S+/g, 'interface $& {}'),
  };
  const [root, real] = [scratch(), scratch()];
  for (const folder of [root, real]) writeFiles(folder, base);
  const warm = new Classic(ts as Compiler);
  const texts = new Map<string, string | null>();

  await fc.assert(
    fc.property(edit, ([file, text]) => {
      texts.set(file, text);
      if (text === null) rmSync(join(real, file), { force: true });
      else writeFiles(real, { [file]: text });
      const config = join(root, 'tsconfig.json');
      const request: Request = {
        root,
        config,
        compiler: '',
        isNative: false,
        args: [],
        texts: [...texts],
      };
      const found = warm.check(request, new Files(request));

      const { fileNames, options } = ts.parseJsonConfigFileContent(
        base['tsconfig.json'],
        ts.sys,
        real,
      );
      const program = ts.createProgram(fileNames, options);
      const syntax = program.getSyntacticDiagnostics();
      const expected = syntax.length > 0 ? syntax : program.getSemanticDiagnostics();
      expect(namesOf(found, root)).toEqual(
        namesOf(
          expected.map(({ file, code }) => ({ file: file?.fileName, code })),
          real,
        ),
      );
    }),
    { seed: 1, numRuns: 150, endOnFailure: true },
  );
});
