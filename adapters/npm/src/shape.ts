import { compileFunction, Script } from 'node:vm';
import { digest, OUTLINE, type Shape } from '@affected/core';
import { parseSync, visitorKeys } from 'oxc-parser';
import type { FunctionUse } from '@affected/process/recorder/functions';

const FUNCTIONS = new Set(['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression']);
const SOURCE_MAP = /\n\/\/# source(MappingSource|MappingURL|URL)=.*(\n(\/\/.*)?)*$/;

const VITE_DEFAULT = '__vite_ssr_export_default__';

export type Format = 'module' | 'commonjs';

interface Node {
  type: string;
  start: number;
  end: number;
  [field: string]: unknown;
}

interface Part {
  key: string;
  name: string;
  /** Of the function as a whole; its signature belongs to the part around it. */
  start: number;
  end: number;
  body: { start: number; end: number };
  children: Part[];
  digest: string;
}

/**
 * A module's compiled code, split into its outline and its function bodies. Compiled code is what
 * counts: it shows hoisted mocks, dropped imports and resolved paths, and V8's offsets refer to it.
 */
export class SplitCode {
  readonly #code: string;
  readonly #format: Format;
  /** Where each `import` or `export` stands, without what it declares. */
  readonly #linkage: [start: number, end: number, standIn: string][];
  readonly #outline: Part;
  readonly #byEnd = new Map<number, Part[]>();

  /** Nothing, if the code does not parse. `root` is left out of digests, so that worktrees share them. */
  static of(compiled: string, format: Format, root: string): SplitCode | undefined {
    const code = compiled.replace(SOURCE_MAP, '').trimEnd().replace(/^#!/, '//');
    const { program, errors } = parseSync('module.js', code, {
      sourceType: format,
      showSemanticErrors: format === 'module',
      preserveParens: true,
    });
    return errors.length > 0
      ? undefined
      : new SplitCode(code, format, program as unknown as Node, root);
  }

  private constructor(code: string, format: Format, program: Node, root: string) {
    this.#code = code;
    this.#format = format;
    this.#linkage = (program.body as Node[])
      .filter(({ type }) => /^(Import|Export)/.test(type))
      .map(({ type, start, end, declaration }) => [
        start,
        (declaration as Node | null | undefined)?.start ?? end,
        isUnnamedDefault(type, declaration) ? ';0,' : ';',
      ]);
    const whole = { start: 0, end: code.length };
    this.#outline = { key: OUTLINE, name: '', ...whole, body: whole, children: [], digest: '' };
    this.#collect(program, undefined, this.#outline);
    for (const part of partsUnder(this.#outline, () => true))
      part.digest = digest(this.#ownText(part).replaceAll(root, ''));
  }

  /** Whether V8 accepts it. An early error anywhere fails the whole module. */
  get #compiles(): boolean {
    try {
      if (this.#format === 'commonjs') return Boolean(compileFunction(this.#code));
      // Only under a flag does Node.js compile a module without running it.
      const unlinked = this.#linkage
        .reduceRight(
          (code, [start, end, standIn]) => code.slice(0, start) + standIn + code.slice(end),
          this.#code,
        )
        .replaceAll('import.meta', 'importMeta');
      return Boolean(new Script(`'use strict';async()=>{${unlinked}\n}`));
    } catch {
      return false;
    }
  }

  /** Nothing, if it does not compile. */
  get shape(): Shape | undefined {
    if (!this.#compiles) return undefined;
    return Object.fromEntries(
      partsUnder(this.#outline, () => true).map(({ key, digest: own, name }) => [
        key,
        { digest: own, name },
      ]),
    );
  }

  /** The outline and the bodies that may have run. A body is left out only where V8 says it never did. */
  partsUsed(uses: readonly FunctionUse[], sources: readonly string[]): Record<string, string> {
    const entered = new Map<Part, boolean>();
    for (const [start, end, wasEntered] of uses) {
      // `a => b => c` ends twice at one place, and V8 starts a method at its name.
      const part = this.#byEnd.get(end)?.find((candidate) => candidate.start >= start);
      if (part) entered.set(part, wasEntered || entered.get(part) === true);
    }
    const read = sources.flatMap((source) => this.#rangesOf(source));
    const isRead = ({ body }: Part): boolean =>
      read.some(([start, end]) => start <= body.start && body.end <= end);
    const used = partsUnder(this.#outline, (part) => entered.get(part) !== false || isRead(part));
    return Object.fromEntries(used.map((part) => [part.key, part.digest]));
  }

  #collect(node: Node, parent: Node | undefined, around: Part): void {
    let part: Part | undefined;
    for (const field of visitorKeys[node.type] ?? []) {
      const value = node[field] as Node | (Node | null)[] | null | undefined;
      if (field === 'body' && FUNCTIONS.has(node.type)) part = this.#addPart(node, parent, around);
      for (const child of Array.isArray(value) ? value : [value]) {
        if (child) this.#collect(child, node, field === 'body' && part ? part : around);
      }
    }
  }

  #addPart(node: Node, parent: Node | undefined, around: Part): Part {
    const named = (node.id ?? parent?.id ?? parent?.key) as { name?: string } | undefined;
    const { start, end } = node.body as Node;
    const key = `${around.key}.${around.children.length}`;
    const part: Part = {
      key,
      name: (named?.name === VITE_DEFAULT ? 'default' : named?.name) ?? around.name,
      start: node.start,
      end: node.end,
      body: { start, end },
      children: [],
      digest: '',
    };
    around.children.push(part);
    this.#byEnd.set(node.end, [...(this.#byEnd.get(node.end) ?? []), part]);
    return part;
  }

  #ownText({ body, children }: Part): string {
    const pieces: string[] = [];
    let position = body.start;
    for (const child of children.toSorted((a, b) => a.body.start - b.body.start)) {
      pieces.push(this.#code.slice(position, child.body.start));
      position = child.body.end;
    }
    return [...pieces, this.#code.slice(position, body.end)].join('\0');
  }

  #rangesOf(source: string): [number, number][] {
    const ranges: [number, number][] = [];
    for (let at = this.#code.indexOf(source); at >= 0; at = this.#code.indexOf(source, at + 1))
      ranges.push([at, at + source.length]);
    return ranges;
  }
}

/** Nothing, if the code does not compile. */
export function shapeOf(code: string | undefined, format: Format, root: string): Shape | undefined {
  return code === undefined ? undefined : SplitCode.of(code, format, root)?.shape;
}

function isUnnamedDefault(type: string, declaration: unknown): boolean {
  const { type: declared, id } = Object(declaration) as Partial<Node>;
  return type === 'ExportDefaultDeclaration' && !(declared?.endsWith('Declaration') && id);
}

function partsUnder(part: Part, isIncluded: (part: Part) => boolean): Part[] {
  return [
    part,
    ...part.children.filter(isIncluded).flatMap((child) => partsUnder(child, isIncluded)),
  ];
}
