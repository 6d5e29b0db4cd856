import { fileURLToPath } from 'node:url';
import {
  isOutside,
  isWithin,
  relativeTo,
  unverified,
  type Ending,
  type Failure,
} from '@affected/core';

const MESSAGE_LINES = 6;
const ERRORS_KEPT = 20;

/** What no edit to the project causes, with the line that says so. */
const OUTSIDE_TROUBLE =
  /^.*(Could not (GET|HEAD|download|connect|install|create service)|No cached version|SDK location not found|Cannot find a Java installation|No matching toolchains|Toolchain installation|requires (at least )?(JVM|Java)|Unsupported class file major|invalid (source|target) release|release version \d+ not supported|OutOfMemoryError|Java heap space|Timeout waiting to lock|No space left|Unable to start the daemon|connection to Gradle was lost|Cannot locate tasks|exit value (137|143)|Initialization script ').*/m;
/** Why a daemon did not start, which says more than that it did not. */
const JVM_REFUSES =
  /^.*(Unrecognized (VM )?option|VM option '|Invalid \w+ heap size|Could not reserve).*/m;
const DEAD_DAEMON = /daemon disappeared|daemon has been stopped|Could not dispatch a message/;
const AGENT_FAILS = /^Error opening zip file .*affected\.jar/m;
/** Groovy and javac refuse one. Groovy quotes it, which shows nothing. */
const BOM = /'(\uFEFF|\\ufeff)'/;
const ADVICE = /^\s*(For more information|Possible solution).*|\borg\.gradle\.[\w.]+Exception: /gm;
const MISSING = /Could not find [\w.-]+:\S+[^.\s]|Plugin \[id: .*\] was not found/;

/** javac, groovyc and scalac; then kotlinc and Kotlin scripts; then KSP; then Groovy scripts. */
const COMPILE_ERRORS = [
  /^(?:\[Error\] )?(?<path>(?:\w:)?[\\/].*?\.(?:java|groovy|scala)): ?(?<line>\d+):(?:\d+:)? (?:error: )?(?<text>.*)(?<details>(?:\r?\n(?![\\/]|\w:\\|\d+ (?:error|warning)|Note:).+)*)/gm,
  /^e: (?<path>file:\/\/\S+?):(?<line>\d+):\d+:? (?<text>.*)/gm,
  /^e: \[ksp\] (?<path>(?:\w:)?[\\/].*?\.(?:kt|java)):(?<line>\d+): (?<text>.*)/gm,
  /^\s*(?:build file|settings file|script) '(?<path>.*?)': (?<line>\d+): (?<text>.*?)(?: @ line .*)?$/gm,
];

export interface BuildFailure {
  /** Gradle's standard error. */
  output: string;
  /** Outermost first. */
  causes: readonly string[];
  /** Set where `causes` are those of some tasks, which read these folders. The output tells of others too. */
  sourceRoots?: readonly string[];
}

/** The line of a program's output that says best what went wrong. */
export function gistOf(output: string): string {
  const lines = linesOf(reportIn(output) ?? output).filter(
    (line) => !/^(at |Picked up|Execution failed for task)/.test(line),
  );
  return (lines.findLast((line) => /error|exception/i.test(line)) ?? lines[0] ?? '').slice(0, 300);
}

export function compileErrorsIn(output: string, root: string): Failure[] {
  const found = COMPILE_ERRORS.flatMap((pattern) => [...output.matchAll(pattern)]).map(
    ({ groups: { path = '', line, text = '', details = '' } = {} }): Failure => ({
      name: 'does not compile',
      // javac's source line and caret come first.
      message: [
        text.replace(BOM, 'a byte order mark; save the file without it').trim(),
        ...linesOf(details).slice(2, MESSAGE_LINES),
      ].join('\n'),
      file: relativeTo(root, path.startsWith('file:') ? fileURLToPath(path) : path),
      line: Number(line),
    }),
  );
  const distinct = [...new Map(found.map((error) => [JSON.stringify(error), error])).values()];
  const errors = distinct.filter(({ message }) => !message.startsWith('warning: '));
  const warningsFail = output.includes('-Werror specified');
  return (errors.length === 0 && warningsFail ? distinct : errors).slice(0, ERRORS_KEPT);
}

/**
 * How a failed build ends the tasks that it kept from running. A dependency that no repository has is
 * a failure only if `wasEdited`: the build once worked, with other scripts than now.
 */
export function endingOfBuild(
  { output, causes, sourceRoots }: BuildFailure,
  root: string,
  wasEdited: boolean,
): Ending {
  const log = (output || causes.join('\n')).replaceAll(`${root}/`, '');
  const failed = (failures: Failure[]): Ending => ({ status: 'failed', failures, output: log });
  const report = sourceRoots ? undefined : reportIn(output);
  const said = [report ?? '', ...causes].join('\n');
  if (DEAD_DAEMON.test(said)) return unverified('the Gradle daemon died during the build', log);
  if (AGENT_FAILS.test(output)) return unverified('the test JVM could not load our recorder', log);
  const errors = compileErrorsIn(output, root);
  const own = errors.filter(({ file = '' }) => sourceRoots?.some((dir) => isWithin(dir, file)));
  if (own.length > 0) return failed(own);
  // Only now, since Gradle quotes the lines that do not compile, whatever they say.
  const trouble = OUTSIDE_TROUBLE.exec(said)?.[0];
  const cause = trouble && (JVM_REFUSES.exec(said)?.[0] ?? trouble);
  if (cause) return unverified(`Gradle: ${linesOf(cause).join('').slice(0, 300)}`, log);

  if (errors.length > 0 && (!sourceRoots || /compil/i.test(said))) return failed(errors);
  const missing = MISSING.exec(said)?.[0];
  if (missing && !wasEdited) return unverified(`Gradle: ${missing}`, log);
  const message = missing ?? [
    ...new Set(linesOf((report ?? causes.join('\n')).replace(ADVICE, ''))),
  ];
  const [, script, line] =
    /^(?:Build file|Settings file|Script|Precompiled script plugin) '(.*)'(?: line: (\d+))?/m.exec(
      output,
    ) ?? [];
  const file = script && relativeTo(root, script);
  return failed([
    {
      name: 'the build fails',
      message: [message].flat().slice(0, MESSAGE_LINES).join('\n').replaceAll(`${root}/`, ''),
      file: file && !isOutside(file) ? file : undefined,
      line: line ? Number(line) : undefined,
    },
  ]);
}

/** The first failure in Gradle's report, without its banners and advice. */
function reportIn(output: string): string | undefined {
  return /^\* What went wrong:\r?\n([^]*?)(?=^\* (Try|Exception is):|^={9}|^BUILD FAILED|(?![^]))/m.exec(
    output,
  )?.[1];
}

function linesOf(text: string): string[] {
  return text
    .split(/\r?\n/)
    .map((line) => line.replace(/^[\s>]+/, '').trimEnd())
    .filter(Boolean);
}
