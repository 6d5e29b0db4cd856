import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, type Env, type WorkspaceView } from '@affected/core';
import pLimit from 'p-limit';
import { Client, launcherPropertiesIn } from './client.ts';
import { homeOf, launcherOf } from './installation.ts';
import type { BuildEvent } from './protocol.ts';
import { inScratchFolder, shipped, toolkitFor, type Toolkit } from './toolkit.ts';

const COMMON_ARGS = ['--continue', '--quiet', '--warning-mode=none', '--no-scan'];
/** The toolkit is in the cache, and is compiled again once it is gone. */
const DAMAGED = /connection to Gradle was lost: .*affected[./]Client/;
const OUTPUT_KEPT = 400_000;
/** Longer than Gradle's watcher could take to hear of a write. */
const WATCHER_LAG_MS = 3000;

export interface Invocation {
  view: WorkspaceView;
  env: Env;
  script: 'model.gradle' | 'run.gradle';
  tasks: readonly string[];
  args?: readonly string[];
  /** What the script reads, by the path of the task that it is for. The folder lasts as long as the build. */
  request?: (scratch: string, toolkit: Toolkit) => Record<string, unknown>;
  /** Nothing goes on until it has an answer, so it interrupts any invocation that is not urgent. */
  isUrgent?: boolean;
  signal?: AbortSignal;
  onEvent?: (event: BuildEvent) => void;
}

export interface Result {
  /** Why the build failed, the outermost cause first. */
  causes: string[];
  /** Its standard error. */
  output: string;
  reply: string | undefined;
  /** It was cancelled, or had to give way. */
  wasCut: boolean;
}

interface Connection {
  setting: string;
  client: Client;
  toolkit: Toolkit;
}

/** The way to one build's Gradle daemon. A second invocation at once would start a second daemon. */
export class Gradle {
  readonly #dir: string;
  /** A script that passes on all system properties makes their values part of the configuration. */
  readonly #scratchId = randomUUID();
  readonly #oneAtATime = pLimit(1);
  readonly #closed = new AbortController();
  #urgency = new AbortController();
  #connection: Connection | undefined;
  #knownFiles: ReadonlySet<string> = new Set();

  constructor(dir: string) {
    this.#dir = dir;
  }

  invoke(invocation: Invocation): Promise<Result> {
    const { isUrgent, signal } = invocation;
    if (isUrgent) {
      this.#urgency.abort();
      this.#urgency = new AbortController();
    }
    const signals = [this.#closed.signal, signal ?? [], isUrgent ? [] : this.#urgency.signal];
    return this.#oneAtATime(() => this.#invoke(invocation, AbortSignal.any(signals.flat())));
  }

  /** Invokes again whenever it had to give way. Resolves with nothing once it is cancelled. */
  async complete(prepare: () => Invocation): Promise<Result | undefined> {
    for (;;) {
      const invocation = prepare();
      const result = await this.invoke(invocation);
      if (!result.wasCut) return result;
      if (invocation.signal?.aborted || this.#closed.signal.aborted) return undefined;
    }
  }

  /** Gradle's daemon stays, as it does after the user's own builds. */
  async close(): Promise<void> {
    this.#closed.abort();
    await this.#oneAtATime(() => this.#connection?.client.stop());
  }

  async #invoke(invocation: Invocation, signal: AbortSignal): Promise<Result> {
    const { view, env, script, tasks, args = [], request, onEvent } = invocation;
    const cut: Result = { causes: [], output: '', reply: undefined, wasCut: true };
    if (signal.aborted) return cut;
    const { client, toolkit } = await this.#connect(view, env);
    if (signal.aborted) return cut;
    const build = async (scratch: string): Promise<Result> => {
      const [requestFile, replyFile] = [join(scratch, 'request'), join(scratch, 'reply')];
      writeFileSync(requestFile, JSON.stringify(request?.(scratch, toolkit) ?? {}));
      const ours = [
        ...['--init-script', shipped(script)],
        ...[`-Daffected.request=${requestFile}`, `-Daffected.reply=${replyFile}`],
      ];
      let output = '';
      const causes = await client.build(
        {
          // The configuration cache keeps one entry for each list of names. The repeat spares the user's.
          tasks: [...tasks, ...tasks.slice(-1)],
          args: [...COMMON_ARGS, ...ours, ...args],
          env,
          changed: this.#justChanged(view),
        },
        (event) => {
          if (event.type === 'output' && output.length < OUTPUT_KEPT) output += event.text;
          onEvent?.(event);
        },
        signal,
      );
      if (DAMAGED.test(causes.join())) rmSync(toolkit.folder, { recursive: true, force: true });
      const reply = existsSync(replyFile) ? readFileSync(replyFile, 'utf8') : undefined;
      return { causes, output, reply, wasCut: signal.aborted };
    };
    return inScratchFolder(view, build, this.#scratchId);
  }

  async #connect(view: WorkspaceView, env: Env): Promise<Connection> {
    const launcher = launcherOf(view, this.#dir, env);
    const setting = digestOf([launcher.identity, launcherPropertiesIn(env), env.GRADLE_USER_HOME]);
    const known = this.#connection;
    if (known?.setting === setting && known.client.alive && existsSync(known.toolkit.jar))
      return known;
    await known?.client.stop();
    const home = await homeOf(launcher, view, this.#dir, env, this.#closed.signal);
    const toolkit = await toolkitFor(launcher.java, home, view, env);
    const client = new Client(launcher.java, toolkit, home, join(view.root, this.#dir), env);
    return (this.#connection = { setting, client, toolkit });
  }

  /** Gradle trusts its watcher, and a resident client can be quicker than that. */
  #justChanged(view: WorkspaceView): string[] {
    const since = Date.now() - WATCHER_LAG_MS;
    const before = view.files === this.#knownFiles ? [] : [...this.#knownFiles];
    this.#knownFiles = view.files;
    return [
      ...before.filter((file) => !view.files.has(file)),
      ...[...view.files].filter((file) => view.writtenAtMs(file) > since),
    ].map((file) => join(view.root, file));
  }
}
