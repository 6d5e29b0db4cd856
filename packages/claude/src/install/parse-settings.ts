import { UserError } from '@affected/core';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

export interface SettingsFile {
  path: string;
  text: string;
}

type Refuse = (offset: number, problem: string) => never;

/** Parses a settings file, refusing one that cannot be edited safely. */
export function parseSettings({ path, text }: SettingsFile): Node {
  const refuse: Refuse = (offset, problem) => {
    const line = text.slice(0, offset).split('\n').length;
    throw new UserError(`${path}:${line}: ${problem}. Nothing was changed; fix it and try again.`);
  };
  const errors: ParseError[] = [];
  // A space in place of the byte order mark keeps every offset.
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors);
  const [error] = errors;
  if (error) refuse(error.offset, `not valid JSON (${inWords(printParseErrorCode(error.error))})`);
  if (root?.type !== 'object') refuse(root?.offset ?? 0, 'the settings must be a JSON object');
  checkHooks(root, refuse);
  return root;
}

function checkHooks(root: Node, refuse: Refuse): void {
  // With a repeated key, we would edit the first while Claude Code reads the last.
  const only = (object: Node, key: string): Node | undefined => {
    const [first, second] = childrenOf(object).filter((property) => keyOf(property) === key);
    if (second) refuse(second.offset, `"${key}" appears twice`);
    return first?.children?.[1];
  };
  const objectsIn = (list: Node | undefined, owner: Node, problem: string): Node[] => {
    if (list?.type !== 'array') refuse((list ?? owner).offset, problem);
    const stray = childrenOf(list).find((item) => item.type !== 'object');
    return stray ? refuse(stray.offset, problem) : childrenOf(list);
  };

  const hooks = only(root, 'hooks');
  if (!hooks) return;
  if (hooks.type !== 'object') refuse(hooks.offset, '"hooks" must be an object of events');
  for (const event of childrenOf(hooks).map(keyOf)) {
    const problem = `"hooks.${event}" must be a list like [{ "hooks": [{ "type": "command", "command": "..." }] }]`;
    for (const group of objectsIn(only(hooks, event), hooks, problem)) {
      objectsIn(only(group, 'hooks'), group, problem);
    }
  }
}

export function childrenOf(node: Node | undefined): Node[] {
  return node?.children ?? [];
}

export function keyOf(property: Node): string {
  return String(property.children?.[0]?.value);
}

function inWords(code: string): string {
  return code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}
