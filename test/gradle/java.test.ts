import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeContract } from '../contract/contract.ts';
import { Gate } from '../contract/gate.ts';
import { blocked, SILENT, told } from '../support/answers.ts';
import { writeFiles } from '../support/npm-workspace.ts';
import { Repo, scratch } from '../support/repo.ts';
import { contractFixture } from './contract.ts';
import {
  IGNORED,
  javaClass,
  javaTest,
  mainFile,
  PROPERTIES,
  testFile,
  waitAt,
} from './fixtures.ts';
import { DEVICE_TEST, JAVA_BUILD, PROD_TEST, TESTS } from './java-build.ts';
import { GradleDaemons, SharedBuild } from './shared-build.ts';
import { emptyJar, RANGED, RELEASE, SNAPSHOT, undeclaredUses } from './unseen.ts';

const daemons = new GradleDaemons();
const build = new SharedBuild(JAVA_BUILD, daemons);
const ALL = Object.values(TESTS).sort();
const IN_A = [TESTS.a, TESTS.second, TESTS.suite];

async function taught(extra = {}): Promise<Repo> {
  const repo = build.open(extra);
  await repo.teach();
  return repo;
}

/** The tests that a change to the file selects where none has ever run. */
async function reach(repo: Repo, file: string): Promise<string[]> {
  return (await repo.plan([file, '-t', 'test'], build.unrecorded)).ran;
}

const failuresOf = ({ tasks }: Awaited<ReturnType<Repo['run']>>) =>
  tasks.flatMap(({ failures }) => failures);

describe('selection', () => {
  test('a full run has the unit tests, the suites and one debug variant, and leaves the tree alone', async () => {
    const repo = build.open();
    const { ran, status, tasks } = await repo.run(['--all', '-t', 'test']);
    expect({ ran, status }).toEqual({ ran: ALL, status: 'passed' });
    expect(tasks.filter((task) => task.status === 'excluded')).toMatchObject([
      { file: 'a/src/e2e/java', reason: expect.stringContaining('list "e2e" under "include"') },
    ]);
    expect(repo.git('status', '--short')).toBe('');
  });

  test('G1: the deepest project owns a file, wherever its folder is', async () => {
    const repo = build.open();
    expect(await reach(repo, mainFile('p/child', 'Child'))).toEqual([TESTS.c, TESTS.child]);
    expect(await repo.plan([TESTS.b], build.unrecorded)).toMatchObject({
      tasks: [{ module: ':b' }],
    });
  });

  test.each([
    'gradle/libs.versions.toml',
    'buildSrc/src/main/java/Limits.java',
    'gradle/wrapper/gradle-wrapper.properties',
  ])('G2: %s reaches every project', async (file) =>
    expect(await reach(build.open(), file)).toEqual(ALL),
  );

  test('G2: a change to the build logic runs the tests again, on a new model', async () => {
    const repo = await taught();
    repo.replace('buildSrc/src/main/java/Limits.java', '9', '8');
    expect((await repo.plan(['-t', 'test'])).ran).toEqual(ALL);
    repo.git('checkout', '.');
    repo.replace('gradle/libs.versions.toml', '42', '43');
    repo.write({
      'else/where/build.gradle': "dependencies { implementation project(':p:child') }",
    });
    expect((await repo.plan(['-t', 'test'])).ran).toEqual(ALL);
    expect((await repo.run([TESTS.p])).failed).toEqual([TESTS.p]);
    expect((await repo.plan([mainFile('p/child', 'Child')])).ran).toContain(TESTS.b);
  });

  test("G3: an included build's tests run, and those of its users", async () => {
    const repo = await taught();
    // What an Android project takes from another build cannot be seen, so it counts as taking all.
    const ran = [TESTS.c, TESTS.droid, TESTS.demo, TESTS.lib];
    expect(await reach(repo, mainFile('lib', 'Lib'))).toEqual(ran);
    repo.replace(mainFile('lib', 'Lib'), 'return 4', 'return 5');
    const verdict = await repo.run();
    expect(verdict).toMatchObject({ ran, failed: [TESTS.c, TESTS.lib] });
    expect(failuresOf(verdict)).toContainEqual({
      name: 'LibTest > counts',
      message: 'expected:<4> but was:<5>',
      file: TESTS.lib,
      line: 4,
    });
  });

  test('G4: a test-only edge does not pass on, and a deleted test concerns its own project', async () => {
    const repo = await taught();
    expect(await reach(repo, mainFile('else/where', 'B'))).toEqual([...IN_A, TESTS.b].sort());
    repo.remove(TESTS.second);
    expect(await reach(repo, TESTS.second)).toEqual([TESTS.suite, TESTS.a]);
    expect(await repo.run()).toMatchObject({ status: 'passed', ran: [] });
  });

  test('G5: an edited class runs alone, with no coverage gate, and Gradle does not take that for all', async () => {
    const repo = await taught();
    await build.gradle(':a:test');
    repo.replace(TESTS.second, 'assertTrue(true)', 'assertFalse(false)');
    expect(await repo.run()).toMatchObject({ status: 'passed', ran: [TESTS.second] });
    const { stdout } = await build.gradle(':a:test', '--console=plain');
    expect(stdout).toMatch(/^> Task :a:test$/m);
    expect(stdout).toContain('Reusing configuration cache');
    expect(readdirSync(repo.path('a/build/test-results/test'))).toContain('TEST-shop.ATest.xml');
    expect(daemons.soFar()).toBe(1);
  });

  test('G5: a filter that matches nothing is no failure and no pass', async () => {
    const repo = build.open({
      'else/where/build.gradle': "test.filter.includeTestsMatching 'None'",
    });
    expect(await repo.run([TESTS.b])).toMatchObject({
      exitCode: 3,
      tasks: [{ reason: 'the filter of :b:test matches no test' }],
    });
  });

  test('constants, reflection, services, resources and generated code cause no miss', async () => {
    const repo = await taught();
    const edits = {
      inlined: [mainFile('a', 'A'), 'LIMIT = 5', 'LIMIT = 6'],
      reflected: [mainFile('p/child', 'Child'), 'return 1', 'return 0'],
      service: [
        'bare/src/main/resources/META-INF/services/java.util.function.IntSupplier',
        'shop',
        '#',
      ],
      generated: ['p/templates/Made.java', 'return 3', 'return 0'],
    } as const;
    for (const [file, before, after] of Object.values(edits)) {
      repo.replace(file, before, after);
      expect((await repo.plan()).ran, file).toContain(TESTS.c);
      expect(await reach(repo, file), file).toContain(TESTS.c);
      repo.replace(file, after, before);
    }
    for (const [file, before, after] of Object.values(edits)) repo.replace(file, before, after);
    const names = failuresOf(await repo.run([TESTS.c])).map(({ name }) => name);
    expect(names.sort()).toEqual(
      Object.keys(edits)
        .map((name) => `CTest > ${name}`)
        .sort(),
    );
  });

  test('helpers, base classes and tests that do not look like any are followed', async () => {
    const base = testFile('else/where', 'Rules');
    const heir = testFile('else/where', 'Héritier');
    const user = testFile('else/where', 'UserTest');
    const repo = await taught({
      [base]: javaTest('Rules', 'assertEquals(1, size());').replace(
        'class Rules {',
        'abstract class Rules { abstract int size();',
      ),
      [heir]: javaClass('Héritier extends Rules', 'int size() { return 1; }').replaceAll(
        '\n',
        '\r\n',
      ),
      [user]: javaTest('UserTest', 'new BTest().works();'),
    });
    repo.replace(TESTS.b, 'true', '1 == 1');
    expect((await repo.plan()).ran).toEqual([TESTS.b, user]);
    repo.replace(heir, 'return 1', 'return 2');
    expect(failuresOf(await repo.run())).toMatchObject([{ name: 'Héritier > works', file: base }]);
  });

  test('a task that `test` brings along runs unless it is left out, and so do generated tests', async () => {
    const script = `def twin = { name -> tasks.register(name, Test) {
  testClassesDirs = sourceSets.test.output.classesDirs
  classpath = sourceSets.test.runtimeClasspath
  systemProperty 'task', name
} }
test.dependsOn twin('browserTest')
test.finalizedBy twin('strictTest')
test.inputs.files rootProject.fileTree('.git').include('HEAD')
`;
    const repo = build.open({
      'else/where/build.gradle': script,
      'tool/build.gradle': `dependencies { implementation project(':p') }
sourceSets.test.java.srcDir tasks.register('generate', Sync) { from 'templates'; into 'build/made' }`,
      'tool/templates/MadeTest.java': javaTest('MadeTest', 'fail("generated");'),
      [TESTS.b]: javaTest(
        'BTest',
        'new java.io.File("build/ran-" + System.getProperty("task")).createNewFile();',
        'assertFalse("strictTest".equals(System.getProperty("task")));',
      ),
    });
    expect(failuresOf(await repo.run([TESTS.b]))).toMatchObject([
      { message: expect.stringMatching(/^expected: <false> but was: <true>\n> assertFalse/) },
    ]);
    expect(existsSync(repo.path('else/where/build/ran-strictTest'))).toBe(true);
    expect(existsSync(repo.path('else/where/build/ran-browserTest'))).toBe(false);
    expect(failuresOf(await repo.run(['tool/templates', '-t', 'test']))).toMatchObject([
      { name: 'MadeTest > works' },
    ]);
  });

  test('a pass rests on the files, variables and libraries that were used, declared or not', async () => {
    const libraries = scratch();
    const publish = (jar: string, text = '') => writeFiles(libraries, { [jar]: emptyJar(text) });
    for (const jar of [SNAPSHOT, RELEASE, RANGED]) publish(jar);
    const repo = build.open(undeclaredUses(libraries));
    expect(await repo.run([TESTS.b])).toMatchObject({ status: 'passed', ran: [TESTS.b] });
    const isDue = async (file: string, env = {}) =>
      (await repo.plan([file, '-t', 'test'], { env })).ran.includes(TESTS.b);

    expect(await isDue(TESTS.b, { TMUX_PANE: '%9', TERM: 'other' })).toBe(false);
    expect(await isDue(TESTS.b, { SHOP_MODE: 'on' })).toBe(true);
    for (const file of ['p/old.txt', 'web/new.txt', 'p/cases/two.txt', 'p/flag', 'p/unread.txt']) {
      repo.write({ [file]: '2' });
      expect(await isDue(file), file).toBe(file !== 'p/unread.txt');
      repo.git('clean', '--force');
      repo.git('checkout', '.');
    }
    for (const jar of [SNAPSHOT, RELEASE, RANGED.replaceAll('1.0', '1.1')]) {
      expect(await isDue(TESTS.b)).toBe(false);
      publish(jar, 'new');
      expect(await isDue(TESTS.b), jar).toBe(true);
      publish(jar);
    }

    // What a script read decides the graph too.
    expect(await isDue(mainFile('tool', 'Tool'))).toBe(false);
    repo.write({ 'p/child/pick.txt': ':tool', 'web/new.txt': '2' });
    // The model is out of date now, and the file is no project's.
    expect(await isDue('web/new.txt')).toBe(true);
    expect(await isDue(mainFile('tool', 'Tool'))).toBe(true);
    expect(await isDue(mainFile('a', 'A'))).toBe(false);
    expect(await isDue(mainFile('a', 'A'), { SHOP_MORE: 'on' })).toBe(true);

    // A task could read any variable under a computed name.
    const script = 'else/where/build.gradle';
    repo.write({
      'web/new.txt': '1',
      [script]: `${repo.read(script)}ext.lookUp = { System.getenv(it) }\n`,
    });
    expect((await repo.run([TESTS.b])).status).toBe('passed');
    expect([await isDue(TESTS.b), await isDue(TESTS.b, { TERM: 'other' })]).toEqual([false, true]);
  });

  test('Android: the variant can be chosen, and a device test is compiled but never run', async () => {
    const choose = (variant: string) => ({
      'affected.config.json': { modules: { ':droid': { variant } } },
    });
    const screen = mainFile('droid', 'Screen');
    expect(await reach(build.open(), screen)).toEqual([TESTS.droid, TESTS.demo]);
    expect(await reach(build.open(choose('prodDebug')), screen)).toEqual([TESTS.droid, PROD_TEST]);
    expect((await build.open(choose('paid')).plan([screen, '-t', 'test'])).tasks).toMatchObject([
      { status: 'unverified', reason: expect.stringContaining('no variant "paid"; try demoDebug') },
    ]);

    const repo = await taught();
    repo.replace(DEVICE_TEST, 'fail()', 'fail("on a device")');
    expect((await repo.run()).tasks.filter(({ cached }) => !cached)).toMatchObject([
      { kind: 'typecheck', file: 'droid/src/androidTest/java', status: 'passed' },
    ]);
  });
});

describe('hooks', () => {
  test('the nearest class is heard from while another still runs, and no build waits for ours', async () => {
    const gate = new Gate();
    const slow = testFile('a', 'AAATest');
    const repo = await taught({
      [slow]: javaTest('AAATest', waitAt(gate.before), waitAt(gate.after)),
    });
    const release = new AbortController();
    const released = once(release.signal, 'abort');
    gate.next(() => released);
    repo.replace(mainFile('a', 'A'), 'n / 2', 'n / 0');
    const answer = await repo.edited(mainFile('a', 'A'));
    expect(answer).toMatchObject(blocked(`${TESTS.a}:8  ATest > works`));
    expect(answer.stderr).toContain('java.lang.ArithmeticException: / by zero');
    expect(answer.stderr).toContain(`at half (${mainFile('a', 'A')}:6)`);
    expect(answer.stderr).not.toMatch(/FAILURE|BUILD|org\.junit/);
    expect((await build.gradle(':p:classes')).exitCode).toBe(0);
    release.abort();
    expect((await repo.run()).failed).toEqual([TESTS.a]);
  });

  test('a compile error has its file and line, and an untested source set waits for Stop', async () => {
    const repo = await taught();
    await repo.sessionStart();
    const sample = 'a/src/samples/java/shop/Sample.java';
    repo.replace(sample, '= 1', '= "one"');
    expect(await repo.edited(sample)).toMatchObject(SILENT);
    expect(await repo.stop()).toMatchObject(
      blocked(
        `${sample}:4  does not compile\n  incompatible types: String cannot be converted to int`,
      ),
    );
  });

  test('a project without tests is compiled when one that it uses changes', async () => {
    const repo = await taught();
    repo.replace(mainFile('p', 'Parent'), 'NAME', 'TITLE');
    expect((await repo.run(['-t', 'typecheck'])).tasks).toMatchObject([
      {
        module: ':tool',
        status: 'failed',
        failures: [{ file: mainFile('tool', 'Tool'), line: 4 }],
      },
    ]);
  });

  test('with nothing changed, Gradle is not called', async () => {
    const repo = await taught();
    const before = daemons.buildsSoFar();
    expect(await repo.run(['--all', '--no-daemon'])).toMatchObject({ status: 'passed', ran: [] });
    expect(before).toBeGreaterThan(0);
    expect(daemons.buildsSoFar()).toBe(before);
  });
});

test.each(['app', '.'])(
  'a build in %s is left alone until a change reaches it or a folder that it names',
  async (dir) => {
    const at = (file: string) => posix.join(dir, file);
    const repo = Repo.create(
      {
        ...IGNORED,
        'package.json': { workspaces: ['web', 'common'] },
        'web/package.json': { name: 'web' },
        'web/page.js': '',
        'common/package.json': { name: 'common' },
        'common/number.txt': '7',
        [at('settings.gradle')]: "include 'core'\n",
        [at('gradle.properties')]: PROPERTIES,
        [at('core/build.gradle')]: `apply plugin: 'java'
sourceSets.test.resources.srcDir "$rootDir/${posix.relative(dir, 'common')}"
`,
        [testFile(at('core'), 'CommonTest')]: javaTest('CommonTest'),
      },
      null,
    );
    expect(await repo.plan(['web/page.js'], build.unrecorded)).toMatchObject({
      exitCode: 0,
      tasks: [],
    });
    expect(existsSync(repo.path(at('.gradle')))).toBe(false);
    expect((await repo.plan(['common/number.txt'], build.unrecorded)).tasks).toMatchObject([
      { module: `${dir === '.' ? '' : dir}:core`, file: testFile(at('core'), 'CommonTest') },
    ]);
  },
);

describeContract('Gradle', contractFixture(daemons));

describe('bad input', () => {
  test('a script that the edit broke is a failure, until it is mended', async () => {
    const repo = await taught();
    repo.replace('c/build.gradle', 'runtimeOnly', 'runtimeLonely');
    expect(await repo.edited('c/build.gradle')).toMatchObject(
      blocked('c/build.gradle:5  the build fails'),
    );
    repo.replace('c/build.gradle', 'runtimeLonely', 'runtimeOnly');
    expect(await repo.edited('c/build.gradle')).toMatchObject(SILENT);
  });

  test('a dependency that no repository has is named', async () => {
    const repo = await taught();
    repo.write({ 'p/child/build.gradle': "dependencies { implementation 'junit:junit:0.0.1' }" });
    const { tasks } = await repo.run([TESTS.child]);
    expect(tasks.find(({ file }) => file === TESTS.child)?.failures).toMatchObject([
      { message: 'Could not find junit:junit:0.0.1' },
    ]);
  });

  test('no JDK, and a wrapper that cannot fetch Gradle, leave the tests not verified', async () => {
    const repo = build.open();
    const env = { JAVA_HOME: scratch() };
    const answer = await repo.hook(
      {
        hook_event_name: 'PostToolUse',
        tool_name: 'Edit',
        tool_input: { file_path: repo.path(TESTS.a) },
      },
      ['--wait', '100'],
      { env },
    );
    expect(told(answer).claude).toContain(
      `Gradle needs a JDK, and JAVA_HOME (${env.JAVA_HOME}) holds none`,
    );

    await build.gradle(
      ':wrapper',
      '--gradle-distribution-url=file:///no/gradle.zip',
      '--no-validate-url',
    );
    expect(existsSync(repo.path('gradlew'))).toBe(true);
    expect((await repo.run([TESTS.a])).tasks).toMatchObject([
      {
        status: 'unverified',
        reason: expect.stringMatching(/could not be started: .*gradle\.zip/),
      },
    ]);
  });

  test('a test that ends its JVM fails, one that misses Docker does not, and the others still run', async () => {
    const quitter = testFile('else/where', 'AbruptTest');
    const docked = testFile('else/where', 'DockedTest');
    const repo = build.open({
      [quitter]: javaTest('AbruptTest', 'System.exit(3);'),
      [docked]: javaTest(
        'DockedTest',
        'throw new IllegalStateException("Could not find a valid Docker environment.");',
      ),
    });
    const verdict = await repo.run([quitter, docked, TESTS.b, '--no-cache']);
    expect(verdict).toMatchObject({ failed: [quitter], unverified: [docked] });
    expect(verdict.ran).toContain(TESTS.b);
    expect(failuresOf(verdict)[0]?.message).toContain('exit value 3');
  });

  test('a damaged cache of our JVM programs fails no test, and is made anew', async () => {
    const repo = build.open();
    await repo.affected(['daemon', 'stop']);
    const tools = repo.path('.git/affected/v1-tools/gradle');
    for (const name of readdirSync(tools)) writeFiles(join(tools, name), { 'affected.jar': 'x' });
    const check = () => repo.run([TESTS.child, '--no-cache', '-t', 'test']);
    expect(await check()).toMatchObject({ failed: [] });
    expect(await check()).toMatchObject({ status: 'passed' });
  });

  test('a daemon that is killed leaves the test not verified', async () => {
    const gate = new Gate();
    const file = testFile('else/where', 'GatedTest');
    const repo = build.open({
      [file]: javaTest('GatedTest', waitAt(gate.before), waitAt(gate.after)),
    });
    gate.next(() => daemons.killBusy());
    expect((await repo.run([file])).tasks).toMatchObject([
      { status: 'unverified', reason: 'the Gradle daemon died during the build' },
    ]);
  });
});
