import {
  childOf,
  isOutside,
  lineageOf,
  parentOf,
  pathInputs,
  relativeTo,
  type CodeUse,
  type Input,
  type Usage,
} from '@affected/core';
import { PYTEST_CONFIGS } from './manifest.ts';
import type { PythonUsage } from './protocol.ts';
import { enteredAmong, type Parts } from './shapes.ts';

/** Python and pytest act on these without any code of the user's reading them. */
const VARIABLES = ['PYTHON*', 'PYTEST_*', 'DJANGO_*', 'CI', 'TZ', 'LANG', 'LC_ALL'].map(
  (name): Input => `env:${name}`,
);

/** What decides how pytest starts in a folder. */
export function configInputsOf(dir: string): Input[] {
  const files = lineageOf(dir).flatMap((folder) =>
    Object.keys(PYTEST_CONFIGS).map((name) => childOf(folder, name)),
  );
  return [...VARIABLES, ...files.map((file): Input => `file:${file}`)];
}

/** Where pytest looks for the fixtures of a test file. */
export function conftestsOf(file: string): string[] {
  return lineageOf(parentOf(file)).map((dir) => childOf(dir, 'conftest.py'));
}

export function readInputsOf({ inputs }: PythonUsage, root: string): Input[] {
  return inputs.flatMap(([kind, subject]): Input[] =>
    kind === 'env' ? [`env:${subject}`] : pathInputs(kind, subject, root),
  );
}

/** All of it, with code counted byte for byte. */
export function wholeInputsOf(usage: PythonUsage, root: string): Input[] {
  return [
    ...readInputsOf(usage, root),
    ...usage.code.flatMap(([path]) => pathInputs('file', path, root)),
  ];
}

export async function usageOf(
  file: string,
  recorded: PythonUsage,
  root: string,
  partsOf: (file: string) => Promise<Parts | undefined>,
): Promise<Usage> {
  const markers = lineageOf(parentOf(file)).map((dir) => childOf(dir, '__init__.py'));
  const inputs: Input[] = [
    `file:${file}`,
    ...[...conftestsOf(file), ...markers].map((path): Input => `exists:${path}`),
    ...readInputsOf(recorded, root),
  ];
  const outputs = recorded.outputs.map((path) => relativeTo(root, path));
  const code = await Promise.all(
    recorded.code.map(async ([path, lines]): Promise<CodeUse[]> => {
      const loaded = relativeTo(root, path);
      if (loaded === file) return [];
      const parts =
        lines && recorded.blind === null && !isOutside(loaded)
          ? enteredAmong(await partsOf(loaded), lines)
          : undefined;
      if (!parts) inputs.push(`file:${loaded}`);
      return parts ? [{ file: loaded, variant: '', parts }] : [];
    }),
  );
  return {
    inputs,
    code: code.flat().sort((a, b) => (a.file < b.file ? -1 : 1)),
    outputs,
    blind: recorded.blind ?? undefined,
    usesService: recorded.usesService,
  };
}
