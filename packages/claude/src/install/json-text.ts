// Edits that touch only the bytes they add or remove. jsonc-parser's `modify` lays out the
// neighbouring lines afresh, which a later removal could not undo.
import { createScanner, type Node } from 'jsonc-parser';

/** Adds a last element to an array or, given a key, a last property to an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const closer = endOf(container) - 1;
  const padding = paddingOf(text, container);
  const head = text.slice(0, closer - padding.length);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const outer = indentAt(text, container.offset);

  if (!last) {
    if (container.parent && !spansLines(text, rootOf(container))) {
      return head + label + JSON.stringify(value) + text.slice(head.length);
    }
    const indent = outer + indentUnit(text);
    const item = label + render(text, value, indent);
    return head + eolOf(text) + indent + item + eolOf(text) + outer + text.slice(closer);
  }

  const indent = indentAt(text, last.offset);
  const item = padding.includes('\n')
    ? eolOf(text) + indent + label + render(text, value, indent)
    : ` ${label}${JSON.stringify(value)}`;
  return `${head.slice(0, endOf(last))},${head.slice(endOf(last))}${item}${text.slice(head.length)}`;
}

/** Removes an element or a property with its comma. Comments around it stay. */
export function remove(text: string, item: Node): string {
  const siblings = item.parent?.children ?? [];
  const isLast = item === siblings.at(-1);
  const previous = isLast ? siblings.at(-2) : undefined;
  const before = text.slice(0, item.offset);
  const after = (isLast ? text : cut(text, commaAfter(text, item))).slice(endOf(item));
  // What follows on this line needs the line break, or a comment above would swallow it.
  const sharesLine = /\n[ \t]*$/.test(before) && !/^[ \t]*\r?\n/.test(after);
  const head = sharesLine ? before : before.trimEnd();
  return (previous ? cut(head, commaAfter(text, previous)) : head) + after;
}

export function replace(text: string, node: Node, value: unknown): string {
  const item = spansLines(text, node)
    ? render(text, value, indentAt(text, node.offset))
    : JSON.stringify(value);
  return text.slice(0, node.offset) + item + text.slice(endOf(node));
}

/** The white space before a container's closing bracket. */
export function paddingOf(text: string, container: Node): string {
  const head = text.slice(0, endOf(container) - 1);
  return head.slice(head.trimEnd().length);
}

export function setPadding(text: string, container: Node, padding: string): string {
  const closer = endOf(container) - 1;
  return text.slice(0, closer).trimEnd() + padding + text.slice(closer);
}

/** Whether a container holds nothing, not even a comment. */
export function isBare(text: string, container: Node): boolean {
  return text.slice(container.offset + 1, endOf(container) - 1).trim() === '';
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, undefined, indentUnit(text)).replaceAll('\n', eolOf(text) + indent);
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const eolOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const endOf = (node: Node): number => node.offset + node.length;
const rootOf = (node: Node): Node => (node.parent ? rootOf(node.parent) : node);
const cut = (text: string, index: number): string => text.slice(0, index) + text.slice(index + 1);
const spansLines = (text: string, node: Node): boolean =>
  text.slice(node.offset, endOf(node)).includes('\n');
