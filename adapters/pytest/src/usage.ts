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

/** Python and pytest act on these without any code of the user's reading them. */
const VARIABLES = ['PYTHON*', 'PYTEST_*', 'DJANGO_*', 'CI', 'TZ', 'LANG', 'LC_ALL'].map(
  (name): Input => `env:${name}`,
);

export type PartsFinder = (
  file: string,
  lines: number[],
) => Promise<Record<string, string> | undefined>;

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

function readInputsOf({ inputs }: PythonUsage, root: string): Input[] {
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

/** What pytest looks at on its way to a test file. */
export function ownInputsOf(file: string): Input[] {
  const markers = lineageOf(parentOf(file)).map((dir) => childOf(dir, '__init__.py'));
  const probed = [...conftestsOf(file), ...markers].map((path): Input => `exists:${path}`);
  return [`file:${file}`, ...probed];
}

/** `file` counts byte for byte in any case, so it is not split. */
export async function usageOf(
  recorded: PythonUsage,
  root: string,
  partsEntered: PartsFinder,
  file?: string,
): Promise<Usage> {
  const inputs = readInputsOf(recorded, root);
  const outputs = recorded.outputs.map((path) => relativeTo(root, path));
  const code = await Promise.all(
    recorded.code.map(async ([path, lines]): Promise<CodeUse[]> => {
      const loaded = relativeTo(root, path);
      if (loaded === file) return [];
      const parts =
        lines && recorded.blind === null && !isOutside(loaded)
          ? await partsEntered(loaded, lines)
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
