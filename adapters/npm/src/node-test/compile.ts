// Reports a file as the project's loaders compile it, without running it.
import Module, { createRequire, registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';
import { wrap } from '@affected/process/recorder/access';
import { CAPTURE, load, reportCompiled } from '../processes/hooks.ts';

const [path = '', format] = process.argv.slice(2);

if (format === 'module') {
  // The hook that is added last gets what all the others have made.
  registerHooks({ load });
  await import(`${pathToFileURL(path).href}${CAPTURE}`);
} else {
  wrap(Module.prototype, '_compile', (call, [code, file, loadedAs]) =>
    file === path ? reportCompiled(code as string, loadedAs) : call(),
  );
  createRequire(path)(path);
}
process.exit();
