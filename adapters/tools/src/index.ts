import type { Tools } from '@affected/core';
import { CheckAdapter } from './checks.ts';
import { CommandAdapter } from './command.ts';
import { BiomeFormatter } from './format/biome.ts';
import { Prettier } from './format/prettier.ts';
import { PythonFormatter } from './format/python-formatter.ts';
import { Settled } from './format/settled.ts';
import { Biome } from './lint/biome.ts';
import { ESLint } from './lint/eslint/index.ts';
import { Fixer } from './lint/fixer.ts';
import { Ruff } from './lint/ruff.ts';
import { Mypy } from './types/mypy.ts';
import { Tsc } from './types/tsc/index.ts';

export function commonTools(): Tools {
  const prettier = new Prettier();
  const linters = [new Biome(), new ESLint(), new Ruff()];
  return {
    adapters: [new CommandAdapter(), new CheckAdapter(linters, [new Tsc(), new Mypy()])],
    formatters: [new BiomeFormatter(prettier), prettier, new PythonFormatter()].map(
      (one) => new Settled(one),
    ),
    fixers: [new Fixer(linters)],
  };
}
