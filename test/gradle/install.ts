import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { checkout, installWith, onPath } from '../support/tools.ts';

const tools = (): string => realpathSync(join(checkout, '.tools'));

/**
 * The `gradle` on PATH, or else conda-forge's, installed into `.tools` on first use.
 * `TEST_GRADLE=8` asks for that major version.
 */
export function gradleProgram(): string {
  const major = process.env.TEST_GRADLE;
  const found = major ? undefined : onPath('gradle');
  if (found) return found;
  const prefix = join(tools(), `gradle-${major ?? 9}`);
  const program = join(prefix, 'bin', 'gradle');
  if (!existsSync(program)) {
    const jdk = process.env.JAVA_HOME || onPath('javac') ? '--no-deps' : 'openjdk=25';
    const packages = [`gradle=${major ?? 9}`, jdk];
    installWith('Gradle', 'micromamba', [
      'create',
      '-y',
      '-p',
      prefix,
      '-c',
      'conda-forge',
      ...packages,
    ]);
  }
  return program;
}

/** The variables under which `gradle` is that program, and keeps its downloads in `.tools`. */
export function gradleEnv(): Record<string, string> {
  const program = gradleProgram();
  const folders = [dirname(realpathSync(program)), process.env.PATH, dirname(program)];
  return { PATH: folders.join(delimiter), GRADLE_USER_HOME: join(tools(), 'gradle-home') };
}

export default function install(): void {
  gradleProgram();
}
