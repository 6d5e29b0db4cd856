import { pathToFileURL } from 'node:url';
import type { Files } from '../support/npm-workspace.ts';
import { javaTest } from './fixtures.ts';
import { TESTS } from './java-build.ts';

/** The smallest jar, with a comment that tells one from another. */
export const emptyJar = (comment: string): string =>
  `PK\x05\x06${'\0'.repeat(16)}${String.fromCharCode(comment.length)}\0${comment}`;

export const SNAPSHOT = 'shop/snap/1-SNAPSHOT/snap-1-SNAPSHOT.jar';
export const RELEASE = 'shop/fixed/1/fixed-1.jar';
export const RANGED = 'shop/ranged/1.0/ranged-1.0.jar';

/** Makes `b` use what it does not declare: other modules' files, variables, and libraries in a local repository. */
export function undeclaredUses(repository: string): Files {
  return {
    'p/old.txt': '1',
    'package.json': { workspaces: ['web'] },
    'web/package.json': { name: 'web' },
    'web/new.txt': '1',
    'p/cases/one.txt': '',
    'p/child/pick.txt': ':bare',
    'else/where/build.gradle': `repositories.maven {
  url = '${pathToFileURL(repository).href}'
  metadataSources { artifact() }
}
repositories.getByName('MavenRepo').content { excludeGroup 'shop' }
dependencies {
  testImplementation 'shop:snap:1-SNAPSHOT', 'shop:fixed:1'
  testCompileOnly 'shop:ranged:1.+'
  testImplementation project(file('../../p/child/pick.txt').text)
  if (providers.invokeMethod('environment' + 'Variable', 'SHOP_MORE').present) testImplementation project(':a')
}
`,
    [TESTS.b]: javaTest(
      'BTest',
      `assertEquals('1', new java.io.FileInputStream("../../p/old.txt").read());`,
      'assertEquals("1", java.nio.file.Files.readString(java.nio.file.Path.of("../../web/new.txt")));',
      'assertEquals(1, new java.io.File("../../p/cases").list().length);',
      'assertFalse(new java.io.File("../../p/flag").exists());',
      'assertNull(System.getenv("SHOP_MODE"));',
      'var own = java.nio.file.Files.createTempFile(java.nio.file.Path.of("."), "own", ".tmp");',
      'java.nio.file.Files.readString(own);',
    ),
    '.git/info/exclude': '*.tmp\n',
  };
}
