import { Session, type Runtime } from 'node:inspector';
import Module from 'node:module';
import { attempt } from '@affected/core';
import { before, wrap } from '@affected/process/recorder/access';
import { addHooks, HAS_HOOKS_IN_THREAD, resolve, type Answer } from './hooks.ts';

/** The name under which an object passes between this code and the inspector, for a moment. */
const HANDOVER = '__affectedHandover';

/**
 * Reports how each `import` resolves. Before Node.js 22.15 hooks need a thread, which doubles the time of
 * a short program. There the resolver itself is watched, until the program asks for that thread.
 */
export function reportImports(): void {
  const hasLoader = /--(experimental-)?loader/.test(
    [...process.execArgv, process.env.NODE_OPTIONS].join(),
  );
  const loader = HAS_HOOKS_IN_THREAD || hasLoader ? undefined : attempt(loaderPrototype);
  if (!loader || !('defaultResolve' in loader)) return addHooks({ resolve });
  wrap(loader, 'defaultResolve', (call, [specifier, parentURL]) =>
    resolve(
      String(specifier),
      { parentURL: parentURL as string | undefined },
      call as () => Answer,
    ),
  );
  let hasThread = false;
  before(Module, 'register', () => {
    if (hasThread) return;
    hasThread = true;
    addHooks({ resolve });
  });
}

/** Node.js does not export its `ModuleLoader`, but `register` has it in scope. */
function loaderPrototype(): object | undefined {
  const session = new Session();
  session.connect();
  const ask = <T>(method: string, parameters: object): T => {
    let answer: unknown;
    session.post(`Runtime.${method}`, parameters, (_error, result) => (answer = result));
    return answer as T;
  };
  const part = (objectId: string | undefined, name: string): string | undefined => {
    const found = ask<Runtime.GetPropertiesReturnType>('getProperties', {
      objectId,
      ownProperties: true,
    });
    return [...found.result, ...(found.internalProperties ?? [])].find((one) => one.name === name)
      ?.value?.objectId;
  };
  try {
    Reflect.set(globalThis, HANDOVER, Module.register);
    const { result } = ask<Runtime.EvaluateReturnType>('evaluate', { expression: HANDOVER });
    ask('callFunctionOn', {
      objectId: ['[[Scopes]]', '0', 'ModuleLoader'].reduce(part, result.objectId),
      functionDeclaration: `function () { ${HANDOVER} = this.prototype; }`,
    });
    return Reflect.get(globalThis, HANDOVER) as object | undefined;
  } finally {
    Reflect.deleteProperty(globalThis, HANDOVER);
    session.disconnect();
  }
}
