import { stripVTControlCharacters } from 'node:util';
import {
  groupBy,
  isOutside,
  relativeTo,
  unverified,
  type Ending,
  type Failure,
} from '@affected/core';
import { commonDirOf, findRoot } from '@affected/workspace';
import { canonical } from './manifest.ts';
import type { Project } from './projects.ts';
import type { PythonError, PythonFailure, PythonUsage } from './protocol.ts';
import type { Workspace } from './workspace.ts';

const MESSAGE_LINES = 12;
const CASES_SHOWN = 3;
const OUTPUT_KEPT = 200_000;
const MISSING_MODULE = /^ModuleNotFoundError: No module named '(\w+)'/m;
/** Well-known packages that are installed under another name than they are imported by. */
const DISTRIBUTIONS: Record<string, string[]> = {
  attr: ['attrs'],
  bs4: ['beautifulsoup4'],
  crypto: ['pycryptodome'],
  cv2: ['opencv-python', 'opencv-python-headless'],
  fitz: ['pymupdf'],
  git: ['gitpython'],
  mysqldb: ['mysqlclient'],
  pil: ['pillow'],
  psycopg2: ['psycopg2-binary'],
  'rest-framework': ['djangorestframework'],
  skimage: ['scikit-image'],
  sklearn: ['scikit-learn'],
};
const MISSING_PLUGIN =
  /unrecognized arguments: .*|Missing required plugins: .*|Unknown config option: .*/;
/** pytest's advice on its own flags, and its markers below changed characters. */
const NOISE =
  /^\s*(\? .*|Use -v+ to .*|Full diff:|Omitting \d+ identical.*|\.\.\.Full output truncated.*|)$/;

/** How a file ended, given what went wrong in it. */
export function endingOf(
  workspace: Workspace,
  project: Project,
  file: string | undefined,
  raised: readonly PythonFailure[],
): Ending {
  if (raised.length === 0) return { status: 'passed', failures: [] };
  const { root } = workspace.view;
  const output = raised
    .map((failure) => fullTextOf(failure, root))
    .join('\n')
    .slice(0, OUTPUT_KEPT);
  const troubles = raised.map((error) => environmentTroubleIn(workspace, project, error));
  const real = raised.filter((_, index) => troubles[index] === undefined);
  if (real.length === 0) return unverified(troubles[0] ?? '', output);

  const byTest = groupBy(
    real,
    (failure) =>
      `${testOf(failure)}${failure.phase} ${failure.name ? failure.frames.at(-1)?.line : failure.text}`,
  );
  const failures = byTest.map(([first, ...others]) => failureOf(first, others, file, root));
  return { status: 'failed', failures, output };
}

/** A run that loaded another worktree's code says nothing about this one. */
export function wrongCheckoutIn({ code }: PythonUsage, root: string): Ending | undefined {
  const stray = code.find(([path]) => {
    const home = isOutside(relativeTo(root, path)) ? findRoot(path) : undefined;
    const repository = home && commonDirOf(home);
    return home !== root && repository !== undefined && repository === commonDirOf(root);
  });
  return (
    stray &&
    unverified(`${stray[0]} is imported from another checkout; give this one its own environment`)
  );
}

/** An error outside any test, as a failure of the file that could not be run because of it. */
export function asFailure(error: PythonError): PythonFailure {
  return { ...error, name: '', phase: '', output: '' };
}

/** A dependency or plugin that the project declares and the environment lacks is no failure of the code. */
function environmentTroubleIn(
  { projects }: Workspace,
  project: Project,
  { text }: PythonError,
): string | undefined {
  const plugin = text.includes('UsageError') ? MISSING_PLUGIN.exec(text)?.[0] : undefined;
  if (plugin) return `a pytest plugin seems not to be installed (${plugin})`;
  const missing = canonical(MISSING_MODULE.exec(text)?.[1] ?? '');
  if (!missing || projects.all.some(({ manifest }) => canonical(manifest.name ?? '') === missing))
    return undefined;
  const spellings = [
    missing,
    `py${missing}`,
    `python-${missing}`,
    ...(DISTRIBUTIONS[missing] ?? []),
  ];
  const isDeclared = projects
    .closureOf(project)
    .some(({ manifest }) => spellings.some((name) => manifest.requires.has(name)));
  return isDeclared ? `${missing} is not installed; install the dependencies` : undefined;
}

function testOf({ name }: PythonFailure): string {
  return name.replace(/\[.*\]$/s, '');
}

/** One failure stands for the parametrised cases that fail on the same line. */
function failureOf(
  first: PythonFailure,
  others: PythonFailure[],
  file: string | undefined,
  root: string,
): Failure {
  const frames = first.frames
    .map((frame) => ({ ...frame, file: relativeTo(root, frame.path) }))
    .filter((frame) => !isOutside(frame.file));
  const cause = frames.at(-1);
  const inTest = file === undefined ? cause : frames.findLast((frame) => frame.file === file);
  const place = cause && cause !== inTest ? `${cause.file}:${cause.line}` : undefined;

  const lines = clean(first.text, root)
    .replace(/^(AssertionError: (?=assert )|_pytest\.\S*\.)/, '')
    .split('\n')
    .filter((line) => !NOISE.test(line));
  const shown = [
    ...lines.slice(0, MESSAGE_LINES).map((line) => line.slice(0, 300)),
    ...(lines.length > MESSAGE_LINES ? ['…'] : []),
  ];
  const cases = [...new Set(others.map(({ name }) => name.slice(testOf(first).length)))].filter(
    Boolean,
  );
  const more = cases.length > CASES_SHOWN ? ` and ${cases.length - CASES_SHOWN} more` : '';
  return {
    name: first.name ? first.name + first.phase : 'cannot be loaded',
    message: [
      ...(cause?.source ? [`> ${cause.source.slice(0, 200)}`] : []),
      // An address differs in every run, which would make the same failure news again.
      ...shown.map((line) => line.replace(/ (at 0x[0-9a-f]+|id='\d+')>/g, '>')),
      ...(cases.length > 0 ? [`Also with ${cases.slice(0, CASES_SHOWN).join(', ')}${more}`] : []),
    ].join('\n'),
    file: file ?? cause?.file,
    line: inTest?.line,
    frame:
      place && cause?.function && cause.function !== '<module>'
        ? `${cause.function} (${place})`
        : place,
  };
}

function fullTextOf({ name, phase, frames, text, output }: PythonFailure, root: string): string {
  const trace = frames.map(
    ({ path, line, function: within, source }) => `  ${path}:${line} in ${within}\n    ${source}`,
  );
  return clean([name + phase, ...trace, text, output].filter(Boolean).join('\n'), root) + '\n';
}

function clean(text: string, root: string): string {
  return stripVTControlCharacters(text).replaceAll(`${root}/`, '').trim();
}
