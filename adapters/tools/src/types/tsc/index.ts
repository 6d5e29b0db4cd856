import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, relativeTo, remember } from '@affected/core';
import { inputSchema } from '@affected/core/schemas';
import { Pool, Resident } from '@affected/process';
import { installRecordsIn } from '@affected/workspace';
import * as z from 'zod';
import type { Call, Texts } from '../../execute.ts';
import { fileInputs, plainMessage } from '../../outcome.ts';
import { findPackage, notInstalled } from '../../project/programs.ts';
import type { Findings, Target, TypeChecker } from '../suite.ts';
import type { Request } from './protocol.ts';
import { targetsIn } from './targets.ts';

const answerSchema = z.object({
  diagnostics: z.array(
    z.object({
      code: z.number(),
      message: z.string(),
      file: z.string().optional(),
      line: z.number().optional(),
    }),
  ),
  inputs: z.array(inputSchema),
});

/** `tsc --noEmit` with the project's own TypeScript, kept warm in a process for each install. */
export class Tsc implements TypeChecker {
  readonly name = 'tsc';
  readonly ecosystem = 'npm';
  readonly sources = '**/*.{ts,tsx,mts,cts,json}';
  readonly targetsIn = remember(targetsIn);
  readonly #hosts = new Pool<{ resident: Resident }>();

  identityOf({ dir }: Target, { view }: Call): unknown {
    return findPackage('typescript', dir, view)?.version;
  }

  async check({ config, dir, args }: Target, texts: Texts, call: Call): Promise<Findings> {
    const { view, context, signal } = call;
    const { root } = view;
    const installed = findPackage('typescript', dir, view) ?? notInstalled('TypeScript');
    const { version } = installed;
    if (version.startsWith('7.0.'))
      throw new Error(
        `TypeScript ${version} has no stable API. Use 7.1 or later, or declare tsc under "tasks"`,
      );
    const compiler = realpathSync(join(root, installed.dir));
    const request: Request = {
      root,
      compiler,
      config: join(root, config),
      isNative: parseInt(version) >= 7,
      args,
      texts: [...texts].map(([file, text]) => [file, text ?? null]),
    };
    const { diagnostics, inputs } = await this.#hosts.use(
      {
        dir: compiler,
        key: compiler,
        setting: digestOf([version, context.node, context.env.NODE_OPTIONS]),
      },
      () => ({ resident: new Resident(this.name, 'tsc-host.js', root, context) }),
      ({ resident }) => {
        const work = resident.call('check', request, answerSchema);
        return signal ? resident.cancellable(work, signal) : work;
      },
    );
    return {
      failures: diagnostics.map(({ code, message, file, line }) => ({
        name: `TS${code}`,
        message: plainMessage(message, root),
        file: file ? relativeTo(root, file) : config,
        line,
      })),
      inputs: [...inputs, ...fileInputs(installRecordsIn(dir))],
    };
  }

  close(): Promise<void> {
    return this.#hosts.close();
  }
}
