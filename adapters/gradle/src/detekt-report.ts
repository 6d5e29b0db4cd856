import type { Failure } from '@affected/core';
import { XMLParser } from 'fast-xml-parser';
import * as z from 'zod';

const OF_HALF_DONE_WORK = /^(Unused|NoUnused|Empty|NotImplemented|FunctionOnlyReturning)/;

const findingSchema = z.object({
  line: z.coerce.number(),
  message: z.string(),
  source: z.string(),
});
const filesSchema = z.array(z.object({ name: z.string(), error: z.array(findingSchema) }));
const reportSchema = z.object({ checkstyle: z.object({ file: filesSchema.default([]) }) });

/** The files in a report of Checkstyle's format, each with its findings. */
export function parseReport(xml: string): z.infer<typeof filesSchema> {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    htmlEntities: true,
    isArray: (name) => name === 'file' || name === 'error',
  });
  return reportSchema.parse(parser.parse(xml)).checkstyle.file;
}

export function failureOf(
  { line, message, source }: z.infer<typeof findingSchema>,
  file: string,
): Failure {
  const name = source.replace(/^detekt\./, '');
  return { name, message, file, line, waitsForStop: OF_HALF_DONE_WORK.test(name) || undefined };
}
