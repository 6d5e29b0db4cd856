import { pythonEnvironment } from './python.ts';
import { installRunners } from './runners.ts';

/** Installs the real tools once, before test files race to do it. */
export default function setup(): void {
  installRunners();
  pythonEnvironment('current');
  pythonEnvironment('oldest');
}
