import { delimiter } from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf, type Env } from '@affected/core';
import { execa, type ResultPromise } from 'execa';
import { parse } from 'shell-quote';
import { gistOf } from './build-errors.ts';
import { eventSchema, type BuildEvent } from './protocol.ts';
import { SMALL_JVM, type Toolkit } from './toolkit.ts';

/** Gradle gives a cancelled build 10 s before it stops its daemon. */
const CANCEL_MS = 12_000;

export interface Command {
  tasks: readonly string[];
  args: readonly string[];
  env: Env;
  /** Absolute paths that Gradle's own watcher may not have heard of yet. */
  changed: readonly string[];
}

/** The system properties that Gradle's start script would pass on. They decide which daemon fits. */
export function launcherPropertiesIn({ JAVA_OPTS = '', GRADLE_OPTS = '' }: Env): string[] {
  return parse(`${JAVA_OPTS} ${GRADLE_OPTS}`, (name) => `$${name}`)
    .map((word) => (typeof word === 'object' && 'pattern' in word ? word.pattern : word))
    .filter((word): word is string => typeof word === 'string' && word.startsWith('-D'));
}

/** The resident JVM of jvm/Client.java. It ends with its standard input, and so with this process. */
export class Client {
  alive = true;
  readonly #child: ResultPromise<{ buffer: { stdout: false }; reject: false }>;
  #listener: (event: BuildEvent) => void = () => {};

  constructor(java: string, { jar, libraries }: Toolkit, home: string, dir: string, env: Env) {
    this.#child = execa(
      java,
      [
        ...SMALL_JVM,
        '-Xmx512m',
        ...launcherPropertiesIn(env),
        '-cp',
        jar + delimiter + libraries,
        'affected.Client',
        home,
        dir,
      ],
      {
        cwd: dir,
        env,
        extendEnv: false,
        buffer: { stdout: false },
        reject: false,
        // Ctrl-C reaches it as a cancellation, which leaves Gradle's daemon alive.
        detached: process.platform !== 'win32',
      },
    );
    this.#child.stdin.on('error', () => {});
    createInterface({ input: this.#child.stdout }).on('line', (line) => {
      // The JVM prints its own warnings here too.
      if (line.startsWith('{"type"')) this.#listener(eventSchema.parse(JSON.parse(line)));
    });
    void this.#child.then(({ stderr, signal }) => {
      this.alive = false;
      const cause = signal ? `it was ended by ${signal}` : gistOf(stderr);
      this.#listener({ type: 'done', causes: [`The connection to Gradle was lost: ${cause}`] });
    });
  }

  /** Resolves with the causes of the build's failure, the outermost first, or with none. */
  async build(
    { tasks, args, env, changed }: Command,
    onEvent: (event: BuildEvent) => void,
    signal: AbortSignal,
  ): Promise<string[]> {
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const words = Object.entries({ t: tasks, a: args, e: variables, c: changed }).flatMap(
      ([letter, texts]) => texts.map((text) => letter + Buffer.from(text).toString('base64')),
    );
    let timer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      this.#child.stdin.write('\n');
      timer = setTimeout(() => this.#child.kill('SIGKILL'), CANCEL_MS);
    };
    signal.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#listener = (event) => {
          try {
            if (event.type === 'done') resolve(event.causes);
            else if (!signal.aborted) onEvent(event);
          } catch (error) {
            this.#child.kill();
            reject(new Error(messageOf(error)));
          }
        };
        this.#child.stdin.write(`${words.join(' ')}\n`);
      });
    } finally {
      this.#listener = () => {};
      signal.removeEventListener('abort', cancel);
      clearTimeout(timer);
    }
  }

  async stop(): Promise<void> {
    this.#child.stdin.end();
    await this.#child;
  }
}
