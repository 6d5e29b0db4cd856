import { Session, type Debugger } from 'node:inspector';
import { dirname, isAbsolute } from 'node:path';
import { pathOfScript, type FunctionRecorder } from '@affected/process/recorder/functions';
import { isInstalled } from '../source.ts';
import type { Script } from './report.ts';

export function isOurs(path: string): boolean {
  return dirname(path) === import.meta.dirname;
}

/** The code that V8 was given for each of the project's modules. */
export function scriptsOf(functions: FunctionRecorder): Script[] {
  const scripts: Script[] = [];
  const session = new Session();
  const found: Debugger.ScriptParsedEventDataType[] = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => found.push(params));
  session.post('Debugger.enable');
  for (const { scriptId, url, isModule } of found) {
    const path = pathOfScript(url);
    if (!isAbsolute(path) || isInstalled(path) || isOurs(path)) continue;
    session.post('Debugger.getScriptSource', { scriptId }, (error, answer) => {
      const format = isModule ? 'module' : 'commonjs';
      if (!error)
        scripts.push({
          path,
          code: answer.scriptSource,
          format,
          functions: functions.usesIn(path),
        });
    });
  }
  session.disconnect();
  return scripts;
}
