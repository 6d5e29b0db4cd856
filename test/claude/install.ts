import { join } from 'node:path';
import { installTools } from '../support/tools.ts';

// The package `@anthropic-ai/claude-code` only links to this one.
const PACKAGE = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;

/** The path of the tests' own copy of Claude Code. */
export default function installClient(): string {
  const folder = installTools('claude-code', { [PACKAGE]: '2.1.361' });
  return join(folder, 'node_modules', PACKAGE, 'claude');
}
