// The daemon's entry point: `daemon.js ROOT [IDLE_SECONDS]`.
import { serveRoot } from '@affected/daemon';
import { RootService } from './service.ts';

const [root = '', idleSeconds] = process.argv.slice(2);
await serveRoot(root, new RootService(root, true), idleSeconds ? Number(idleSeconds) : undefined);
