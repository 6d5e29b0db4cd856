import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { scratchFolder } from '../../support/on-exit.ts';
import type { Ecosystem, EcosystemDefinition } from '../ecosystem.ts';
import { createFixture } from './fixture.ts';
import { mutationsOf } from './mutations.ts';
import { runPlainVitest } from './plain-vitest.ts';

const SOURCE = /\.[cm]?[jt]sx?$/;
const DATA = /\.(json|txt|csv|tsv|ya?ml|toml|xml|html|sql|graphql|snap)$/;
const TEST_OR_TYPES = /\.(test|spec|test-d|bench|d)\.[cm]?[jt]sx?$/;
const CONFIGURATION =
  /(^|\/)(\.|(package|project|nx|turbo|lerna|[jt]sconfig[^/]*)\.json$|pnpm-[^/]*$|package-lock\.json$|[^/]*\.(config|workspace)\.[^/]*$)/;
// No test reaches these, so a fault there would only use up time.
const UNTESTED_FOLDER = /^(docs?|examples?|website|playground|benchmarks?)\//;

const manifestSchema = z.object({
  name: z.string().optional(),
  scripts: z.record(z.string(), z.string()).default({}),
});

export const vitest: EcosystemDefinition = {
  detect: (root, files) => suiteFolders(root, files).length > 0,
  open(root, files): Ecosystem {
    const folders = suiteFolders(root, files);
    const reportPath = join(scratchFolder('report'), 'report.json');
    return {
      roleOf,
      mutationsOf,
      runPlainSuite: (limitMs) => runPlainVitest(root, folders, reportPath, limitMs),
      moduleOf(testFile) {
        const owners = packageFolders(files).filter((folder) => testFile.startsWith(`${folder}/`));
        const [deepest = '.'] = owners.sort((a, b) => b.length - a.length);
        return readManifest(root, deepest)?.name;
      },
    };
  },
  createFixture,
};

function roleOf(file: string): 'source' | 'data' | undefined {
  if ([TEST_OR_TYPES, CONFIGURATION, UNTESTED_FOLDER].some((pattern) => pattern.test(file)))
    return undefined;
  if (SOURCE.test(file)) return 'source';
  return DATA.test(file) ? 'data' : undefined;
}

/** The root if it has a config, else each package whose scripts run Vitest, else the root's own. */
function suiteFolders(root: string, files: string[]): string[] {
  if (files.some((file) => /^vitest\.(config|workspace)\.\w+$/.test(file))) return ['.'];
  const folders = packageFolders(files).filter((folder) => {
    const scripts = Object.values(readManifest(root, folder)?.scripts ?? {});
    return scripts.some((script) => /\bvitest\b/.test(script));
  });
  const packages = folders.filter(
    (folder) =>
      folder !== '.' && !UNTESTED_FOLDER.test(`${folder}/`) && !/fixtures?\b/.test(folder),
  );
  return packages.length > 0 ? packages : folders.filter((folder) => folder === '.');
}

function packageFolders(files: string[]): string[] {
  return files.filter((file) => posix.basename(file) === 'package.json').map(posix.dirname);
}

function readManifest(root: string, folder: string): z.infer<typeof manifestSchema> | undefined {
  try {
    return manifestSchema.parse(
      JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8')),
    );
  } catch {
    // Repositories keep broken manifests as test data.
    return undefined;
  }
}
