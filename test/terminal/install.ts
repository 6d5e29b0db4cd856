import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unpackFromDebian } from '../support/debian.ts';
import { checkout, installWith, onPath } from '../support/tools.ts';

const TOOLS = join(checkout, '.tools');

export default function install(): void {
  chromiumPath();
  actionlintPath();
}

export function actionlintPath(): string {
  const prefix = join(TOOLS, 'actionlint');
  const program = onPath('actionlint') ?? join(prefix, 'bin', 'actionlint');
  if (!existsSync(program))
    installWith('actionlint', 'micromamba', [
      'create',
      '-y',
      '-p',
      prefix,
      '-c',
      'conda-forge',
      'actionlint',
    ]);
  return program;
}

export function chromiumPath(): string {
  const prefix = join(TOOLS, 'chromium');
  const program =
    ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean) ??
    join(prefix, 'chromium');
  if (!existsSync(program)) unpackChromium(prefix);
  return program;
}

function unpackChromium(prefix: string): void {
  unpackFromDebian(prefix, ['chromium', 'fonts-dejavu-core']);
  writeFileSync(
    join(prefix, 'fonts.conf'),
    `<fontconfig><dir>/usr/share/fonts</dir><dir prefix="relative">usr/share/fonts</dir>
<cachedir>${join(prefix, 'font-cache')}</cachedir></fontconfig>\n`,
  );
  writeFileSync(
    join(prefix, 'chromium'),
    `#!/bin/sh
here=$(dirname "$0")
libraries="$here/usr/lib/$(uname -m)-linux-gnu"
export LD_LIBRARY_PATH="$libraries:$libraries/pulseaudio:$here/lib/$(uname -m)-linux-gnu"
export FONTCONFIG_FILE="$here/fonts.conf"
exec "$here/usr/lib/chromium/chromium" "$@"
`,
    { mode: 0o755 },
  );
}
