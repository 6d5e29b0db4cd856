import type { WorkspaceView } from '@affected/core';
import type { Pool } from '@affected/process';
import type { Bytecode } from './bytecode.ts';
import type { Parent } from './parent.ts';
import type { Projects } from './projects.ts';
import type { Shapes } from './shapes.ts';

/** One state of the Python side of a repository. */
export interface Workspace {
  view: WorkspaceView;
  projects: Projects;
  imports: ReadonlyMap<string, readonly string[]>;
  /** Whether any file imports this module, by its dotted name. */
  isImported: (name: string) => boolean;
  parents: Pool<Parent>;
  shapes: Shapes;
  bytecode: Bytecode;
}
