// A reporter for node:test, which runs in the test's own process.
import type { TestEvent } from 'node:test/reporters';
import type { TestError } from '../hosted/errors.ts';
import { report } from '../processes/report.ts';

/** Such a failure only repeats another's. */
const FOLLOWS = ['subtestsFailed', 'cancelledByParent'];

// eslint-disable-next-line require-yield -- Node.js wants a generator, and nothing is to be printed
export default async function* reporter(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const names: string[] = [];
  for await (const event of events) {
    if (event.type === 'test:start') names.splice(event.data.nesting, Infinity, event.data.name);
    if (event.type === 'test:diagnostic' && /^(Error|Warning): /.test(event.data.message))
      console.error(event.data.message);
    if (event.type !== 'test:fail' || event.data.todo !== undefined) continue;
    const { nesting, name, details, file, line } = event.data;
    const { cause, failureType } = details.error as { cause?: unknown; failureType?: string };
    if (FOLLOWS.includes(failureType ?? '')) continue;
    const thrown = (typeof cause === 'object' && cause ? cause : details.error) as TestError;
    // A timeout has no stack, but the test has a place.
    const stack = `${thrown.stack ?? ''}\n    at ${file}:${line}:1`;
    const error = {
      name: thrown.name ?? '',
      message: String(thrown.message).replace(/\n\s*\n/g, '\n'),
      stack,
    };
    report({ type: 'failure', name: [...names.slice(0, nesting), name].join(' > '), error });
  }
}
