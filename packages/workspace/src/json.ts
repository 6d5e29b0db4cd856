import { UserError } from '@affected/core';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { refuseHuge } from './huge.ts';

/** Reads JSON as people write it, with comments and trailing commas. An error names file and line. */
export function parseJson(file: string, text: string): unknown {
  refuseHuge(file, text.length);
  // What PowerShell's `>` and Notepad's "Unicode" write.
  if (text.slice(0, 8).includes('\0')) throw new UserError(`${file} is UTF-16; save it as UTF-8`);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const line = text.slice(0, error.offset).split('\n').length;
  const problem = printParseErrorCode(error.error)
    .replace(/\B(?=[A-Z])/g, ' ')
    .toLowerCase();
  throw new UserError(`${file}:${line} is not valid JSON: ${problem}`);
}
