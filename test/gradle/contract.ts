import type { Fixture } from '../contract/contract.ts';
import type { Files } from '../support/npm-workspace.ts';
import {
  IGNORED,
  javaClass,
  javaTest,
  mainFile,
  PROPERTIES,
  QUICK_JVM,
  testFile,
  waitAt,
} from './fixtures.ts';
import { SharedBuild, type GradleDaemons } from './shared-build.ts';

const core = mainFile('core', 'Core');
const data = 'app/src/test/resources/number.txt';
const tests = {
  double: testFile('app', 'DoubleTest'),
  triple: testFile('core', 'TripleTest'),
  base: testFile('app', 'BaseTest'),
  data: testFile('app', 'DataTest'),
  other: testFile('other', 'OtherTest'),
};

/** The contract starts many test JVMs, and JUnit 4 is the quickest to load. */
function junit4(name: string, ...statements: string[]): string {
  return javaTest(name, ...statements)
    .replace('jupiter.api.Assertions', 'Assert')
    .replace('jupiter.api.Test', 'Test')
    .replace(/\b(class|void) /g, 'public $&');
}

const FILES: Files = {
  ...IGNORED,
  'gradle.properties': PROPERTIES,
  'settings.gradle': "include 'core', 'app', 'other'\n",
  'build.gradle': `subprojects {
  apply plugin: 'java-library'
  repositories { mavenCentral() }
  dependencies { testImplementation 'junit:junit:4.13.2' }
  test.jvmArgs '${QUICK_JVM}'.tokenize()
}
`,
  'app/build.gradle': "dependencies { implementation project(':core') }\n",
  [core]: javaClass(
    'Core',
    `public static final int BASE = 10;
  public static int twice(int n) { return n * 2; }
  public static int triple(int n) { return n * 3; }`,
  ),
  [data]: '7\n',
  [tests.double]: junit4('DoubleTest', 'assertEquals(10, Core.twice(5));'),
  [tests.triple]: junit4('TripleTest', 'assertEquals(6, Core.triple(2));'),
  [tests.base]: junit4('BaseTest', 'assertEquals(10, Core.BASE);'),
  [tests.data]: junit4(
    'DataTest',
    `assertEquals('7', getClass().getResourceAsStream("/number.txt").read());`,
  ),
  [tests.other]: junit4('OtherTest', 'assertEquals(1, "a".length());'),
};

export function contractFixture(daemons: GradleDaemons): Fixture {
  const build = new SharedBuild(FILES, daemons);
  return {
    core,
    data,
    tests,
    skipsByModule: true,
    timeoutSeconds: 15,
    create: (extra) => build.openAnew(extra),
    gated: (before, after) => [
      testFile('app', 'GatedTest'),
      junit4(
        'GatedTest',
        waitAt(before),
        'int ten = Core.twice(5);',
        waitAt(after),
        'assertEquals(10, ten);',
      ),
    ],
    endless: [
      testFile('other', 'EndlessTest'),
      junit4('EndlessTest', 'Thread.currentThread().join();'),
    ],
  };
}
