import { createProject, pytestCommand } from '../../recall/python/interpreter.ts';
import { installPython, PYTHONS } from '../../support/python.ts';
import { expectExit, runTimed, type Outcome } from '../../support/timed-command.ts';
import { compileTests } from '../bytecode.ts';
import { layeredGraph, sharedPackage } from '../layered-graph.ts';
import type { Peer, SuiteDefinition } from '../suite.ts';
import { expectSelection, TESTMON, testmonCommand } from '../testmon.ts';
import { functionSite, projectFiles, topLevelSite } from './pytest-workspace.ts';

const PACKAGES = ['pytest==9.2.0', 'pytest-testmon==2.4.2'];

export function benchPython(): string {
  return installPython('testmon', PYTHONS.current.versions, PACKAGES);
}

export const pytest: SuiteDefinition = {
  layouts: ['project'],
  define({ packages, testsPerPackage }) {
    const graph = layeredGraph(packages);
    const shared = sharedPackage(graph);
    const testFileCount = packages * testsPerPackage;
    const create = async (root: string): Promise<void> => {
      await createProject(root, projectFiles(graph, testsPerPackage), benchPython());
      await compileTests(root);
    };
    return {
      description: `${packages} packages, ${testFileCount} test files, one project. ${PACKAGES.join(', ')}`,
      create,
      plainRun: (root) => [pytestCommand(root)],
      testFileCount,
      leaf: { ...functionSite(graph, testsPerPackage, packages - 1), targetSpeedUp: 2 },
      shared: { ...functionSite(graph, testsPerPackage, shared), targetSpeedUp: 1 },
      outside: topLevelSite(graph, testsPerPackage, shared),
      peers: [testmon(create)],
    };
  },
};

function testmon(create: Peer['create']): Peer {
  const learn = async (root: string): Promise<Outcome> =>
    expectExit(await runTimed(testmonCommand(root)), 0, TESTMON);
  return {
    name: TESTMON,
    async create(root) {
      await create(root);
      await learn(root);
    },
    // It remembers only the last state of each test, so it reruns them when an edit is undone.
    settle: async (root) => expectSelection(await learn(root)),
    check: testmonCommand,
    reportsFailure: ({ stdout }, testFile) => stdout.includes(`FAILED ${testFile}::`),
  };
}
