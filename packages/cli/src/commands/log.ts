import type { Output } from '@affected/claude';
import { renderLog, toJson } from '@affected/report';
import { rootOf, type Invocation } from '../invocation.ts';

export function log({ json }: { json?: boolean }, invocation: Invocation): Partial<Output> {
  rootOf(invocation);
  const tasks = invocation.engine().lastTrouble();
  return { stdout: json ? toJson({ tasks }) : renderLog(tasks) };
}
