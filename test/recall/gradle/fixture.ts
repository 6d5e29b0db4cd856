import { layeredGraph, range, withDependents, type Graph } from '../../bench/layered-graph.ts';
import { factor, weight } from '../../bench/suites/units.ts';
import { commitWorkspace, writeFiles, type Files } from '../../support/npm-workspace.ts';

/** A tenth module, `testkit`, is reached through test-only edges. */
const LAYERED_MODULES = 9;
const UNITS = 4;
const SERVICE = 'java.util.function.Supplier';

/** Ten Java modules, whose tests also reach other modules in ways that no import shows. */
export async function createFixture(root: string): Promise<void> {
  const graph = layeredGraph(LAYERED_MODULES);
  writeFiles(root, buildFiles(graph));
  for (const index of graph.keys()) {
    writeFiles(root, { ...visibleParts(graph, index), ...hiddenUses(graph, index) });
    if (withDependents(graph, index).length > 1) writeFiles(root, hiddenParts(index));
  }
  await commitWorkspace(root);
}

/** The settings, and `testkit`. */
export function buildFiles(graph: Graph): Files {
  const names = ['testkit', ...range(graph.length).map((index) => `p${index}`)];
  return {
    '.gitignore': '.gradle/\nbuild/\n',
    'gradle.properties': ['caching', 'configuration-cache', 'parallel']
      .map((feature) => `org.gradle.${feature}=true\n`)
      .join(''),
    'settings.gradle': `rootProject.name = 'fixture'\n${names.map((name) => `include '${name}'\n`).join('')}`,
    'testkit/build.gradle': "plugins { id 'java-library' }\n",
    ...javaClass('testkit', 'main', 'Samples', [
      'public static final int AMOUNT = 2;',
      'public static int[] amounts() { return new int[] {1, 2, 3}; }',
    ]),
  };
}

/** A unit calls the same unit of each dependency. */
export function visibleParts(graph: Graph, index: number): Files {
  const module = `p${index}`;
  const dependencies = graph[index] ?? [];
  const units = range(UNITS).map((unit) => {
    const name = `Unit${unit}`;
    const calls = dependencies.map((used) => ` + p${used}.${name}.weigh(amount)`).join('');
    const expected = factor(graph, index, unit);
    return {
      ...javaClass(module, 'main', name, [
        `private static final int WEIGHT = ${weight(index, unit)};`,
        `public static int weigh(int amount) { return amount * WEIGHT${calls}; }`,
        `public static int total(int[] amounts) { return java.util.Arrays.stream(amounts).map(${name}::weigh).sum(); }`,
        `public static String label(int amount) { return "${module}: " + amount; }`,
      ]),
      ...testClass(module, name, [
        `${2 * expected}, ${name}.weigh(testkit.Samples.AMOUNT)`,
        `${6 * expected}, ${name}.total(testkit.Samples.amounts())`,
        `"${module}: 7", ${name}.label(7)`,
      ]),
    };
  });
  const script = `plugins { id 'java-library' }
repositories { mavenCentral() }
dependencies {
${dependencies.map((used) => `  implementation project(':p${used}')\n`).join('')}  testImplementation project(':testkit')
  testImplementation 'org.junit.jupiter:junit-jupiter:5.10.1'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
`;
  return Object.assign({ [`${module}/build.gradle`]: script }, ...units);
}

/** No test of their own module uses these. */
function hiddenParts(index: number): Files {
  const module = `p${index}`;
  const supplier = `implements ${SERVICE}<String> `;
  const get = (text: string): string[] => [`public String get() { return "${text}"; }`];
  return {
    ...javaClass(module, 'main', 'Limits', [`public static final int MOST = ${index + 10};`]),
    ...javaClass(module, 'main', 'Reflected', get(`reflected ${index}`), supplier),
    ...javaClass(module, 'main', 'Provider', get(module), supplier),
    [`${module}/src/main/resources/META-INF/services/${SERVICE}`]: `${module}.Provider\n`,
    [`${module}/src/main/resources/${module}/motto.txt`]: `motto ${index}`,
  };
}

/** Through an inlined constant, reflection, a resource and `ServiceLoader`. */
function hiddenUses(graph: Graph, index: number): Files {
  const module = `p${index}`;
  const direct = graph[index] ?? [];
  if (direct.length === 0) return {};
  const below = range(index).filter((used) => withDependents(graph, used).includes(index));
  const providers = [...below, ...(withDependents(graph, index).length > 1 ? [index] : [])];
  const read = (resource: string): string =>
    `new String(getClass().getResourceAsStream("${resource}").readAllBytes())`;
  const limits = direct.map((used) => `p${used}.Limits.MOST`).join(' + ');
  return {
    ...javaClass(module, 'main', 'Budget', [`public static final int MOST = ${limits};`]),
    ...testClass(module, 'Budget', [
      `${direct.reduce((sum, used) => sum + used + 10, 0)}, Budget.MOST`,
    ]),
    ...testClass(
      module,
      'Reflection',
      below.map(
        (used) =>
          `"reflected ${used}", ((${SERVICE}<?>) Class.forName("p" + Integer.valueOf(${used}) + ".Reflected").getConstructor().newInstance()).get()`,
      ),
    ),
    ...testClass(
      module,
      'Resource',
      below.map((used) => `"motto ${used}", ${read(`/p${used}/motto.txt`)}`),
    ),
    [`${module}/src/test/resources/providers.txt`]: `[${providers.map((used) => `p${used}`).join(', ')}]`,
    ...testClass(module, 'Service', [
      `${read('/providers.txt')}, java.util.ServiceLoader.load(${SERVICE}.class).stream().map(found -> found.get().get().toString()).sorted().toList().toString()`,
    ]),
  };
}

/** Each pair is an expected value and an expression. */
function testClass(module: string, subject: string, pairs: string[]): Files {
  const tests = pairs.map(
    (pair, position) =>
      `@org.junit.jupiter.api.Test void check${position}() throws Exception { org.junit.jupiter.api.Assertions.assertEquals(${pair}); }`,
  );
  return javaClass(module, 'test', `${subject}Test`, tests);
}

function javaClass(
  module: string,
  sourceSet: string,
  name: string,
  members: string[],
  supertypes = '',
): Files {
  const body = members.map((member) => `  ${member}\n`).join('');
  const source = `package ${module};\n\npublic class ${name} ${supertypes}{\n${body}}\n`;
  return { [`${module}/src/${sourceSet}/java/${module}/${name}.java`]: source };
}
