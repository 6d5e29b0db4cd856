import type { WorkspaceView } from '@affected/core';
import type { Pool } from '@affected/process';
import type { Bytecode } from './bytecode.ts';
import type { Importers } from './imports.ts';
import type { Lessons } from './lessons.ts';
import type { Parent } from './parent.ts';
import type { Projects } from './projects.ts';
import type { Shapes } from './shapes.ts';

/** One state of the Python side of a repository. */
export interface Workspace {
  view: WorkspaceView;
  projects: Projects;
  importers: Importers;
  lessonsOf: (dir: string) => Lessons;
  /** The folders of projects whose suites a change has reached, so that they are listed at once. */
  reached: Set<string>;
  parents: Pool<Parent>;
  shapes: Shapes;
  bytecode: Bytecode;
}
