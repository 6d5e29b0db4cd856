import { findRun } from '@affected/recipes/commands';
import { commandsIn } from '@affected/recipes/shell';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

const runs = (script: string, pattern: string): boolean =>
  findRun(script, [pattern], String) !== undefined;

test.each([
  'rm -rf y',
  'rm -fr y',
  'rm -r -f y',
  'rm y -Rvf',
  'rm --recursive --force y',
  'cd x && rm -rf y',
  'ls\nrm -rf y',
  'ls;rm -rf y&',
  'rm \\\n  -rf y',
  '/bin/rm "-rf" y 2>/dev/null',
  '\\rm -rf y',
  'A="b c" sudo -u root rm -rf y',
  'ls | xargs -I {} rm -rf {}',
  'find . -name x -exec rm -rf {} +',
  'if true; then rm -rf y; fi',
  'for d in a b; do (rm -rf $d); done',
  'echo "$(rm -rf y)"',
  'echo `rm -rf y`',
  'bash -lc "cd x; rm -rf y"',
  "cat <<'EOF'\nit's text\nEOF\nrm -rf y",
  'echo $((1 << 2))\nrm -rf y',
  'echo a#b; rm -rf y',
  'clean() { rm -rf y; }; clean',
  'function clean { rm -rf y; }',
  'find . -exec echo {} \\; -exec rm -rf {} \\;',
  'sh -ce "rm -rf y"',
])('%j runs rm -rf', (script) => expect(runs(script, 'rm -rf')).toBe(true));

test.each([
  'echo "rm -rf"',
  'echo rm -rf y',
  "git commit -m 'a; rm -rf y'",
  'rm -r y',
  'rm -f y && cp -r a b',
  'rm -- -rf',
  'ls # rm -rf y',
  'sudo echo rm -rf',
  'git rm -rf y',
  'cat > clean.sh <<EOF\nrm -rf y\nEOF',
  `git commit -m "$(cat <<'EOF'\nDon't run this:\nrm -rf y\nEOF\n)"`,
])('%j does not', (script) => expect(runs(script, 'rm -rf')).toBe(false));

test.each([
  ['git -C x push origin -f', 'git push --force', true],
  ['git push --force-with-lease', 'git push --force', false],
  ['git push origin +main', 'git push --force', true],
  ['git checkout main', 'git checkout --', false],
  ['git checkout HEAD -- a', 'git checkout --', true],
  ['pnpm prisma migrate reset', 'prisma migrate reset', true],
  ['pnpm --filter db exec prisma migrate reset', 'prisma migrate reset', true],
  ['npx -y prisma@6 migrate reset', 'prisma migrate reset', true],
  ['pnpm add prisma', 'prisma', false],
  ['uv run python3 -m pip install x', 'pip install', true],
  ['pip3 install x', 'pip install', true],
  ['command -v curl', 'curl', false],
  ['rm -rf ./data/', 'rm -rf data', true],
  ['rm -rf ./data/x', 'rm -rf /', false],
  ['sh ./gradlew build', 'gradlew build', true],
  ['git stash push', 'git push', false],
  ['./gradlew clean :app:build --info', 'gradlew build', true],
  ['./gradlew test', 'gradlew build', false],
  ['find . -depth -ls', 'find -delete', false],
  ['find . -delete', 'find -delete', true],
])('%j against %j is %j', (script, pattern, expected) =>
  expect(runs(script, pattern)).toBe(expected),
);

test('any text can be read, and quoted words come back as they were', async () => {
  const noise = fc.string({ unit: fc.constantFrom(...'ab \n\r\f"\'`$()<>&|;#\\-') });
  const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  const property = fc.property(fc.array(noise, { minLength: 1 }), noise, (words, rest) => {
    expect(commandsIn(`${words.map(quoted).join(' ')}\n${rest}`)[0]).toEqual(words);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
