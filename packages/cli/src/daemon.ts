// The daemon's entry point: `daemon.cjs ROOT [IDLE_SECONDS]`.
import { loadMain } from './load-main.ts';

const [root = '', idleSeconds] = process.argv.slice(2);
void loadMain().serve(root, idleSeconds ? Number(idleSeconds) : undefined);
