import { AffectedClient } from '../support/affected-client.ts';
import { scratchFolder } from '../support/on-exit.ts';
import { expectExit } from '../support/timed-command.ts';
import type { EditKind, Peer, Suite } from './suite.ts';

export interface Settings {
  samples: number;
  fullSamples: number;
  hookSamples: number;
  soakEdits: number;
  edits: EditKind;
}

/** The workspaces and daemons that scenarios share, each set up when first needed. */
export class Bench {
  readonly suite: Suite;
  readonly settings: Settings;
  readonly root: string;
  #warm: AffectedClient | undefined;
  #peerRoots = new Map<Peer, string>();

  constructor(suite: Suite, settings: Settings, root: string) {
    this.suite = suite;
    this.settings = settings;
    this.root = root;
  }

  /** A client with no daemon and an empty cache. The caller does its full run. */
  async coldClient(): Promise<AffectedClient> {
    await this.#warm?.stopDaemon();
    this.#warm = new AffectedClient(this.root);
    return this.#warm;
  }

  /** A client whose daemon is up and knows that the unedited workspace passes. */
  async warmClient(): Promise<AffectedClient> {
    const client = this.#warm ?? (await this.coldClient());
    expectExit(await client.run(['run', '--all']), 0, 'affected run --all');
    return client;
  }

  /** The peer's own copy, after one untimed check has started its daemon and filled its caches. */
  async peerRoot(peer: Peer, warmUp: (root: string) => Promise<unknown>): Promise<string> {
    let root = this.#peerRoots.get(peer);
    if (root === undefined) {
      root = scratchFolder('peer');
      await peer.create(root);
      await warmUp(root);
      this.#peerRoots.set(peer, root);
    }
    return root;
  }
}

export async function daemonPids(client: AffectedClient): Promise<number[]> {
  const { pid, runnerPids } = await client.daemonStatus();
  if (pid === undefined) throw new Error('The daemon is not running.');
  return [pid, ...runnerPids];
}
