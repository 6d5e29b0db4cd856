import { once } from 'node:events';
import { execa, execaSync } from 'execa';
import { onTestFinished, type TestContext } from 'vitest';

/** A Linux user and mount namespace, whose disks and limits no process outside it sees. */
export class Namespace {
  /** Runs the command that follows inside, as the present user. */
  readonly wrapper: string[];
  readonly #pid: number;
  readonly #enter: string[];

  /** Where the system forbids it, the test is skipped with the cause. */
  static async open({ skip }: Pick<TestContext, 'skip'>): Promise<Namespace> {
    const flags = ['--user', '--map-root-user', '--mount'];
    const probe = execaSync('unshare', [...flags, 'true'], { reject: false });
    if (probe.failed) {
      console.warn(`Skipped, since there is no user namespace: ${probe.message}`);
      skip('there is no user namespace');
    }
    const holder = execa('unshare', [...flags, 'sh', '-c', 'echo; read _'], { reject: false });
    onTestFinished(async () => void (holder.stdin.end(), await holder));
    await once(holder.stdout, 'data');
    return new Namespace(holder.pid!);
  }

  private constructor(pid: number) {
    this.#pid = pid;
    this.#enter = [`--target=${pid}`, '--user', '--mount', '--preserve-credentials'];
    const user = [`--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`];
    // Entering resets the working folder, and the program must find it on the new disks.
    const inFolder = ['sh', '-c', `exec nsenter ${this.#enter.join(' ')} env -C "$PWD" "$@"`, 'sh'];
    this.wrapper = [...inFolder, ...(process.getuid?.() === 0 ? [] : ['unshare', ...user])];
  }

  /** Runs a shell script as the namespace's root. */
  sh(script: string, ...args: string[]): string {
    return execaSync('nsenter', [...this.#enter, 'sh', '-ec', script, 'sh', ...args]).stdout;
  }

  /** The way to a path inside, from outside. */
  reach(path: string): string {
    return `/proc/${this.#pid}/root${path}`;
  }

  /** Puts the folder on a small disk of its own, with what it holds unless it is to start empty. */
  mountDisk(folder: string, { isEmpty = false } = {}): Disk {
    const copy = isEmpty ? '' : 'cp -a . "$1"';
    this.sh(
      `mkdir -p "$1"; cd "$1"; mount -t tmpfs -o size=4m,mode=700 disk "$1"; ${copy}`,
      folder,
    );
    const remount = (options: string): void =>
      void this.sh(`mount -o remount,${options} "$1"`, folder);
    return {
      fill: (spareBytes = 0) => {
        const used = Number(this.sh('df -B1 --output=used "$1" | tail -1', folder));
        // A size of 0 would mean no limit.
        if (used === 0) this.sh('echo > "$1/filler"', folder);
        remount(`size=${(used || 1) + spareBytes}`);
      },
      protect: () => remount('bind,ro'),
      mend: () => ['bind,rw', 'size=4m'].forEach(remount),
    };
  }
}

export interface Disk {
  fill(spareBytes?: number): void;
  protect(): void;
  mend(): void;
}
