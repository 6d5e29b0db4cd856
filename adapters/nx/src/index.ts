import { join } from 'node:path';
import {
  digestOf,
  messageOf,
  nameOf,
  perObject,
  remember,
  type Env,
  type Input,
  type Module,
  type RunContext,
  type WorkspaceView,
} from '@affected/core';
import type { RunnerProjects } from '@affected/core/projects';
import { Resident } from '@affected/process';
import { installRecordsIn, parseJson } from '@affected/workspace';
import { projectsOf } from './projects.ts';
import { answerSchema, type Answer, type Graph } from './protocol.ts';

const GRAPH_MS = 120_000;
const DEFINITION = /(?:^|\/)((nx|project|package|lerna)\.json|pnpm-workspace\.yaml|\.nxignore)$/;
/** What plugins infer targets from. */
const CONFIG = /(?:\/tsconfig[^/]*\.json|\.config\.[cm]?[jt]s)$|^tsconfig[^/]*\.json$/;
const ROOT: Module = {
  name: '',
  dir: '.',
  ecosystem: 'nx',
  dependencies: [],
  isWorkspaceRoot: true,
};
const NONE: RunnerProjects = { projects: [] };
/** Nx leaves no daemon behind, and asks nothing of the network or the terminal. */
const QUIET: Env = { NX_DAEMON: 'false', NX_NO_CLOUD: 'true', NX_TUI: 'false' };

const definitionsIn = remember((view) => {
  const hasPlugins = /"(plugins|extends)"\s*:/.test(view.read('nx.json') ?? '');
  const files = [...view.files].filter(
    (file) => DEFINITION.test(file) || (hasPlugins && CONFIG.test(file)),
  );
  return { files, setting: digestOf(files) };
});

/** The same object for as long as the answer and the `.env` files are. */
const convert = perObject((graph: Graph, env: Env) =>
  remember((view): RunnerProjects => ({
    projects: projectsOf(view, graph.projects, graph.version, env),
  })),
);

/** The projects of an Nx workspace, as its own Nx sees them. Nx runs only when a definition changed. */
export async function nxProjects(view: WorkspaceView): Promise<RunnerProjects> {
  if (!view.files.has('nx.json')) return NONE;
  const { files, setting } = definitionsIn(view);
  const context = view.contextOf(ROOT);
  const state = join(view.cacheDir, 'nx', Buffer.from(digestOf(view.root)).toString('hex'));
  const env = {
    ...QUIET,
    NX_WORKSPACE_DATA_DIRECTORY: state,
    NX_CACHE_DIRECTORY: `${state}-cache`,
  };
  const inputs = [...files, ...installRecordsIn('.'), 'node_modules/nx/package.json'].map(
    (file): Input => `file:${file}`,
  );
  try {
    const answer = await view
      .memo('nx graph', context, answerSchema)
      .get(async () => ({ value: await ask(context, env), inputs }), setting);
    if ('projects' in answer) return convert(answer, env)(view);
    // Lerna keeps an nx.json too, and may hide its Nx.
    const isWanted = answer.isInstalled || /"nx"\s*:\s*"/.test(view.read('package.json') ?? '');
    return {
      projects: [],
      trouble: isWanted ? (badJsonIn(view, files) ?? answer.trouble) : undefined,
    };
  } catch (error) {
    return { projects: [], trouble: messageOf(error) };
  }
}

async function ask(context: RunContext, env: Env): Promise<Answer> {
  // Isolated plugins cost a process each, and this one ends after a single answer.
  const all = { NX_ISOLATE_PLUGINS: 'false', ...context.env, ...env };
  const host = new Resident('Nx', 'nx-host.js', context.root, { ...context, env: all });
  const answer = host.call('graph', undefined, answerSchema);
  await host.group.killUnless(answer, GRAPH_MS);
  await host.stop();
  return answer;
}

function badJsonIn(view: WorkspaceView, files: readonly string[]): string | undefined {
  try {
    for (const file of files)
      if (['nx.json', 'project.json'].includes(nameOf(file)))
        parseJson(file, view.read(file) ?? '');
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
