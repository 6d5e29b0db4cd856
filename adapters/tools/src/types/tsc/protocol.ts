export interface Request {
  root: string;
  /** The folder of the TypeScript to use, and the config. Both absolute. */
  compiler: string;
  config: string;
  /** Whether it is TypeScript 7 or later, which has another API. */
  isNative: boolean;
  /** Flags from the project's own command. */
  args: string[];
  /** Stand-ins for what is on disk, relative to the root. `null`: no such file. */
  texts: [file: string, text: string | null][];
}

/** An error, with an absolute path. */
export interface Diagnostic {
  code: number;
  message: string;
  file?: string | undefined;
  line?: number | undefined;
}

/** What both compilers call the category of errors. */
const ERROR = 1;
/** The check writes nothing, and `emitDeclarationOnly` would contradict that. */
export const NO_EMIT = { noEmit: true, emitDeclarationOnly: false };

/** As `tsc` does, goes no further than the first stage that finds errors. */
export function firstErrors<T extends { category: number }>(stages: (() => readonly T[])[]): T[] {
  for (const stage of stages) {
    const errors = stage().filter(({ category }) => category === ERROR);
    if (errors.length > 0) return errors;
  }
  return [];
}
