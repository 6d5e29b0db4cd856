import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { endingOfBuild, gistOf } from '../../adapters/gradle/src/build-errors.ts';
import { keepImports } from '../../adapters/gradle/src/keep-imports.ts';
import { outlineOf } from '../../adapters/gradle/src/outline.ts';

describe('outlines', () => {
  test.each([
    ['class A { @Test void a() {} }', { types: ['A'], holdsTests: 'surely', isAmbient: false }],
    ['class BaseTest { void helper() {} }', { holdsTests: 'no' }],
    ['abstract class A { @Test void a() {} }', { holdsTests: 'no' }],
    ['class A { /* @Test */ String a = "@Test"; }', { holdsTests: 'no' }],
    ['class Rules : FunSpec({ test("a") {} })', { types: ['Rules'], holdsTests: 'maybe' }],
    ['@RunWith(Suite::class) class All\nenum class E { X }', { types: ['All', 'E'] }],
    ['class `a b`(val c: Int) { class Inner }', { types: ['a b'], isAmbient: false }],
    ["class ATest { @Test fun `it's {`() {} }\nprivate fun b() {}", { isAmbient: false }],
    ['class ATest\nfun Int.twice() = 2', { isAmbient: true }],
    ['class ATest { @Component static class Bean {} }', { isAmbient: true }],
    ['class ATest { void a() { ', { isAmbient: true }],
    ['@SelectPackages("shop") class All {}', { scansClasses: true }],
  ])('%s', (text, expected) => expect(outlineOf(text)).toMatchObject(expected));

  test('comments, strings and line endings do not change what is declared', async () => {
    const noise = fc.stringMatching(/^([{}()']|class X |@Test |fun y)*$/);
    await fc.assert(
      fc.property(noise, noise, fc.constantFrom('\n', '\r\n'), (comment, string, eol) => {
        const lines = [
          `/* ${comment} */ package a.b; // ${comment}`,
          `class A { String s = "${string}"; }`,
          'class B {}',
        ];
        expect(outlineOf(lines.join(eol))).toMatchObject({
          packageName: 'a.b',
          types: ['A', 'B'],
          holdsTests: 'no',
          isAmbient: false,
        });
      }),
      { seed: 2027 },
    );
  });
});

test.each([
  ['import b.B;\nimport a.A;\nclass C{}', 'import a.A;\nimport b.B;\n\nclass C {}\n', undefined],
  [
    'import b.B;\nimport a.A;\nclass C{}',
    'import a.A;\n\nclass C {}\n',
    'import b.B;\nimport a.A;\n\nclass C {}\n',
  ],
  [
    'package p\r\nimport a.A\r\nclass  C',
    'package p\r\n\r\nclass C\r\n',
    'package p\r\n\r\nimport a.A\r\n\r\nclass C\r\n',
  ],
  ['val a =  """\nimport x\n"""', 'val a =\n  """\n  import x\n"""\n', undefined],
])('a formatter may sort imports, but not drop them: %j', (before, formatted, expected) => {
  expect(keepImports(before, formatted)).toBe(expected ?? formatted);
});

test.each([
  [
    "> Could not GET 'https://example.com/a.pom'.",
    true,
    "Gradle: Could not GET 'https://example.com/a.pom'.",
  ],
  [
    '> SDK location not found. Define a valid one.',
    true,
    'Gradle: SDK location not found. Define a valid one.',
  ],
  [
    "Unable to start the daemon process.\nUnrecognized VM option 'Fast'",
    true,
    "Gradle: Unrecognized VM option 'Fast'",
  ],
  ['> Could not find a.b:c:1.0.', false, 'Gradle: Could not find a.b:c:1.0'],
])('what Claude cannot mend is not verified: %s', (cause, wasEdited, note) => {
  const output = `FAILURE: Build failed.\n\n* What went wrong:\nA problem occurred.\n${cause}\n\n* Try:\n> Run with --scan`;
  expect(endingOfBuild({ output, causes: [] }, '/repo', wasEdited)).toMatchObject({
    status: 'unverified',
    note,
  });
});

test.each([
  ['e: [ksp] /repo/a/src/A.kt:7: No adapter', 'a/src/A.kt'],
  ['/repo/a/src/A.java:7: error: No adapter\n  fail("Could not connect");\n  ^', 'a/src/A.java'],
])('an error in the code has its place, whatever the line says: %s', (output, file) => {
  const failure = { output, causes: [output], sourceRoots: ['a/src'] };
  expect(endingOfBuild(failure, '/repo', false).failures).toMatchObject([
    { file, line: 7, message: 'No adapter' },
  ]);
});

test("a task's failure is told by its cause", () => {
  const output = "* What went wrong:\nExecution failed for task ':detekt'.\n> Invalid value (25)\n";
  expect(gistOf(output)).toBe('Invalid value (25)');
});

test('a byte order mark that Gradle refuses is named', () => {
  const output =
    "  settings file '/repo/settings.gradle': 1: Unexpected character: '\uFEFF' @ line 1, column 1.";
  expect(endingOfBuild({ output, causes: [] }, '/repo', false).failures).toMatchObject([
    { file: 'settings.gradle', line: 1, message: expect.stringContaining('a byte order mark') },
  ]);
});
