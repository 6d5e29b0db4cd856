import { expect, test } from 'vitest';
import { blocked } from '../support/answers.ts';
import { IGNORED, javaClass, mainFile, PROPERTIES } from './fixtures.ts';
import { GradleDaemons, SharedBuild } from './shared-build.ts';

const MONEY = 'money/src/main/kotlin/shop/Money.kt';
const RAW = 'money/src/main/kotlin/shop/Raw.kt';
const MONEY_TEST = 'money/src/test/kotlin/shop/MoneyTest.kt';
const OTHER_TEST = 'money/src/test/kotlin/shop/OtherTest.kt';
const COMMON_TEST = 'money/multi/src/commonTest/kotlin/shop/FourTest.kt';
const ACTUAL = 'money/multi/src/jvmMain/kotlin/shop/Four.jvm.kt';

const kotlinTest = (name: string, assertion: string) => `package shop

import kotlin.test.Test
import kotlin.test.assertEquals

class ${name} {
  @Test
  fun \`it works\`() {
    ${assertion}
  }
}
`;
const formattedBy = (configuration: string, library: string, attributes = '') => `plugins { java }
sourceSets.main { java.srcDir("code") }
val ${configuration} by configurations.creating { ${attributes} }
dependencies { ${configuration}("${library}") }
`;

const FILES = {
  ...IGNORED,
  'gradle.properties': PROPERTIES.replace('configuration-cache=true', 'configuration-cache=false'),
  'settings.gradle.kts': `include("money", "money:multi", "gjf", "ktfmt", "ktlint")
includeBuild("lib")
dependencyResolutionManagement { repositories { mavenCentral() } }
`,
  'gradle/libs.versions.toml': '[versions]\nktfmt = "0.64"\n',
  'build.gradle.kts': `buildscript {
  repositories { mavenCentral() }
  dependencies {
    classpath("org.jetbrains.kotlin:kotlin-gradle-plugin:2.4.21")
    classpath("com.diffplug.spotless:spotless-plugin-gradle:8.12.0")
    classpath("dev.detekt:detekt-gradle-plugin:2.0.0-alpha.6")
  }
}
`,
  'money/build.gradle.kts': `plugins {
  kotlin("jvm")
  id("com.diffplug.spotless")
  id("dev.detekt")
}
dependencies { testImplementation(kotlin("test-junit")) }
tasks.compileTestKotlin { dependsOn("spotlessApply") }
spotless {
  kotlin {
    ktfmt(libs.versions.ktfmt.get()).googleStyle()
    targetExclude("**/Raw.kt")
  }
}
`,
  [MONEY]: 'package shop\n\nfun twice(n: Int): Int = n * 2\n\nfun fee(n: Int): Int = n + 17\n',
  [RAW]: 'package shop\n\nconst val RAW = 1\n',
  [MONEY_TEST]: kotlinTest('MoneyTest', 'assertEquals(10, twice(5))'),
  [OTHER_TEST]: `\uFEFF${kotlinTest('OtherTest', 'assertEquals(1, RAW)').replaceAll('\n', '\r\n')}`,
  'money/multi/build.gradle.kts': `plugins { kotlin("multiplatform") }
kotlin {
  jvm()
  sourceSets {
    jvmMain.dependencies { implementation(project(":money")) }
    jvmTest.dependencies { implementation("shop:lib:1") }
    commonTest.dependencies { implementation(kotlin("test")) }
  }
}
`,
  'money/multi/src/commonMain/kotlin/shop/Four.kt': 'package shop\n\nexpect fun four(): Int\n',
  [ACTUAL]: 'package shop\n\nactual fun four(): Int = twice(2)\n',
  [COMMON_TEST]: kotlinTest('FourTest', 'assertEquals(4, four())'),
  'lib/settings.gradle': "rootProject.name = 'lib'\n",
  'lib/build.gradle': "apply plugin: 'java-library'\ngroup = 'shop'\n",
  [mainFile('lib', 'Lib')]: javaClass('Lib', ''),
  'gjf/build.gradle.kts': formattedBy(
    'googleJavaFormat',
    'com.google.googlejavaformat:google-java-format:2.0.0',
  ),
  'ktfmt/build.gradle.kts': formattedBy('ktfmt', 'com.facebook:ktfmt:0.64'),
  'ktlint/build.gradle.kts': formattedBy(
    'ktlint',
    'com.pinterest.ktlint:ktlint-cli:1.8.0',
    'attributes.attribute(Bundling.BUNDLING_ATTRIBUTE, objects.named(Bundling.SHADOWED))',
  ),
};
const build = new SharedBuild(FILES, new GradleDaemons());

test('G1-G4: a nested multiplatform project, the catalog, an included build and a test class select what they reach', async () => {
  const repo = build.open();
  const reach = async (file: string) => (await repo.plan([file, '-t', 'test'])).ran;
  expect(await reach(ACTUAL)).toEqual([COMMON_TEST]);
  expect(await reach(MONEY)).toEqual([COMMON_TEST, MONEY_TEST, OTHER_TEST]);
  expect(await reach('gradle/libs.versions.toml')).toEqual([COMMON_TEST, MONEY_TEST, OTHER_TEST]);
  expect(await reach(mainFile('lib', 'Lib'))).toEqual([COMMON_TEST]);
  expect(await reach(MONEY_TEST)).toEqual([MONEY_TEST]);
});

test('kotlin.test failures come from `test` and `jvmTest`, and G5: one class can run alone', async () => {
  const repo = build.open();
  repo.replace(MONEY, 'n * 2', 'n * 1');
  // An earlier `spotlessApply` leaves this behind, and the next would copy it over the edit.
  repo.write({ [`money/build/spotless-clean/spotlessKotlin/${MONEY.slice('money/'.length)}`]: '' });
  const { failed, ran, tasks } = await repo.run(['-t', 'test']);
  expect({ failed, ran }).toEqual({
    failed: [COMMON_TEST, MONEY_TEST],
    ran: [COMMON_TEST, MONEY_TEST, OTHER_TEST],
  });
  expect(tasks.find(({ file }) => file === MONEY_TEST)?.failures).toEqual([
    {
      name: 'MoneyTest > it works',
      message: 'expected:<10> but was:<5>',
      file: MONEY_TEST,
      line: 9,
    },
  ]);
  repo.replace(MONEY_TEST, '10', '5');
  expect(await repo.run([MONEY_TEST, '-t', 'test'])).toMatchObject({
    ran: [MONEY_TEST],
    failed: [],
  });
});

test("kotlinc's errors have their file and line, and code that does not parse keeps its layout", async () => {
  const repo = build.open();
  repo.replace(MONEY, 'n * 2', 'n   * (missing');
  const { stderr, exitCode } = await repo.edited(MONEY);
  expect({ exitCode, stderr }).toEqual({
    exitCode: 2,
    stderr: expect.stringContaining(
      `${MONEY}:3  does not compile\n  Unresolved reference 'missing'`,
    ),
  });
  expect(repo.read(MONEY)).toContain('n   * (missing');
});

test('Spotless formats the edited file but keeps its imports, and detekt tells only what is new', async () => {
  const repo = build.open();
  await repo.sessionStart();
  repo.replace(MONEY, 'package shop\n', 'package shop\nimport java.io.File\n');
  repo.replace(MONEY, 'n + 17', 'n+17');
  expect((await repo.edited(MONEY)).exitCode).toBe(0);
  expect(repo.read(MONEY)).toMatch(/^package shop\n\nimport java.io.File\n\nfun[^]*n \+ 17\n$/);

  repo.write({ [MONEY]: `${repo.read(MONEY)}\nfun show() = System.gc()\n` });
  const answer = await repo.edited(MONEY);
  expect(answer).toMatchObject(blocked(`${MONEY}:9  ExplicitGarbageCollectionCall`));
  expect(answer.stderr).not.toContain('MagicNumber');

  repo.replace(RAW, 'RAW = 1', 'RAW=1');
  await repo.run([RAW, '--fix', '-t', 'format']);
  expect(repo.read(RAW)).toContain('RAW=1');
});

test.each([
  ['gjf/code/A.java', '\uFEFFclass A {\r\nint  a; }\r\n', '\uFEFFclass A {\r\n  int a;\r\n}\r\n'],
  ['ktfmt/code/A.kt', 'fun a( ) {\nprintln("é")}', 'fun a() {\n  println("é")\n}\n'],
  ['ktlint/code/A.kt', 'fun a( ) {\nprintln("é")}', 'fun a() {\n    println("é")\n}\n'],
])('the formatter in a configuration lays out %s', async (file, before, after) => {
  const repo = build.open();
  repo.write({ [file]: before });
  expect(await repo.run([file, '--fix', '-t', 'format'])).toMatchObject({ unverified: [] });
  expect(repo.read(file)).toBe(after);
});

test('a Kotlin script that the edit broke is a failure', async () => {
  const repo = build.open();
  repo.replace('gjf/build.gradle.kts', 'srcDir', 'srcDirt');
  expect(await repo.edited('gjf/build.gradle.kts')).toMatchObject(
    blocked('gjf/build.gradle.kts:2  does not compile\n  Unresolved reference'),
  );
});
