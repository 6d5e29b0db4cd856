// Preloaded into a plain Node.js process, before any loader of the user's: a file of node:test, or a test's child.
import { constants, openSync, readFileSync } from 'node:fs';
import Module, { registerHooks, syncBuiltinESMExports } from 'node:module';
import { isAbsolute } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { attempt } from '@affected/core';
import { before } from '@affected/process/recorder/access';
import { LOADS_COMPILER } from '@affected/process/recorder/escapes';
import { COVERAGE_TAKEN, FunctionRecorder } from '@affected/process/recorder/functions';
import {
  startRecording,
  unrecorded,
  type Access,
  type Heritage,
} from '@affected/process/recorder/index';
import { caller, NODE_LOADER } from '../hosted/stack.ts';
import { isInstalled } from '../source.ts';
import { Children, PRELOAD } from './children.ts';
import { resolve } from './hooks.ts';
import { atLast } from './last.ts';
import { TSX } from './loaders.ts';
import { destination, report, REPORT_VARIABLE } from './report.ts';
import { isOurs, scriptsOf } from './scripts.ts';

const TSX_HELPERS = /[\\/]node_modules[\\/](esbuild|get-tsconfig)[\\/]/;
const accesses = new Map<string, Access>();
const loaded = new Set<string>();

function note(access: Access): void {
  // There are thousands, too many to ask who wants each. A loader resolves what it then reads.
  if ((access.kind === 'file' || access.kind === 'exists') && isInstalled(access.path)) {
    if (access.kind === 'file') loaded.add(access.path);
    return;
  }
  const key = JSON.stringify(access);
  if (accesses.has(key)) return;
  const by = caller(TSX_HELPERS);
  const isLoader = by.startsWith(NODE_LOADER) || TSX.test(by);
  if (access.kind === 'blind') {
    // tsx's compiler, or the thread in which Node.js runs hooks.
    const { program, why } = access;
    const isLoaders = program === undefined ? isLoader : program === 'esbuild' && TSX.test(by);
    if (isLoaders && why !== LOADS_COMPILER) return;
  } else if (access.kind === 'env') {
    if (by === '' || isLoader) return;
  } else if (access.kind !== 'stem' && isLoader) {
    // tsx keeps its cache among the temporary files.
    if (
      access.kind === 'file' &&
      (!TSX.test(by) || !/[\\/]tsx-[^\\/]+[\\/][^\\/]+$/.test(access.path))
    )
      loaded.add(access.path);
    if (access.kind !== 'exists' || TSX.test(by)) return;
  }
  accesses.set(key, access);
}

function start(heritage?: Heritage): void {
  registerHooks({ resolve });
  const functions = new FunctionRecorder();
  functions.watchSourceReads(Function.prototype);
  const recording = startRecording(note, undefined, heritage);
  const children = new Children(recording);
  recording.follower = children.follow;
  // What such hooks load and read lies in another thread.
  before(Module, 'register', () => {
    if (!TSX.test(caller()))
      accesses.set('hooks', { kind: 'blind', why: 'registers loader hooks' });
  });
  // Many a tool is a thin script around native code that reads the sources.
  if (heritage)
    before(process, 'dlopen', () =>
      accesses.set('native', { kind: 'blind', why: 'starts a child that loads native code' }),
    );
  syncBuiltinESMExports();

  const finish = (): void => {
    const ran = functions.collect().filter((path) => isAbsolute(path));
    if (functions.disturbed) accesses.set('v8', COVERAGE_TAKEN);
    report({
      type: 'usage',
      accesses: [...accesses.values()],
      loaded: [...new Set([...loaded, ...ran])].filter((path) => !isOurs(path)),
      scripts: scriptsOf(functions),
      sources: [...functions.sources],
      owned: recording.own.toJSON(),
      children: children.collect(),
    });
  };
  atLast(() => attempt(() => unrecorded(finish)));
}

/** Leaves the child with the variables that its parent gave it. */
function startInChild(path: string): void {
  const { env } = process;
  const given = env.NODE_OPTIONS?.slice(PRELOAD.length);
  if (given) env.NODE_OPTIONS = given.slice(1);
  else delete env.NODE_OPTIONS;
  Reflect.deleteProperty(env, REPORT_VARIABLE);
  // The file is gone if the test has ended already.
  const heritage = attempt(() => {
    destination.fd = openSync(path, constants.O_RDWR | constants.O_APPEND);
    return JSON.parse(readFileSync(destination.fd, 'utf8')) as Heritage;
  });
  if (heritage) start(heritage);
}

function startInTest(): void {
  // `fork` would pass ours on.
  const flags = process.execArgv.filter((flag) => !flag.includes(import.meta.dirname));
  process.execArgv.splice(0, Infinity, ...flags);
  start();
}

// Threads inherit a preload.
if (isMainThread) {
  const path = process.env[REPORT_VARIABLE];
  if (path === undefined) startInTest();
  else startInChild(path);
}
