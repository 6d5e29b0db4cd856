/** What a Java, Kotlin, Groovy or Scala file declares and mentions, as far as its text shows. */
export interface Outline {
  packageName: string;
  /** Its top-level types. */
  types: string[];
  /** Every name in it, those in strings too, since reflection takes names from there. */
  words: ReadonlySet<string>;
  /** `surely`: a class in it has test methods. `maybe`: it has other marks of a test, or may inherit some. */
  holdsTests: 'surely' | 'maybe' | 'no';
  /** Other files can use it without naming one of its types. */
  isAmbient: boolean;
  /** It can find classes that it does not name. */
  scansClasses: boolean;
}

const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""+|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n]*`|[{}()]|[^/"'`{}()]+|[^]/g;
export const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;
const TYPE =
  /(?<![.:\w])((?:[a-z]+[ \t]+)*?)(class|interface|object|record|trait|enum(?!\s+class))\s+`?((?<=`)[^`]+|[\p{L}\p{N}_$]+)/gu;
const TEST_METHOD = /@([\w.]+\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory)\b/;
const TEST_MARK = /@(RunWith|Suite|Nested|TestTemplate|\w+Test|Property|Theory)\b/;
const INHERITS = /\b(extends|implements)\b|:/;
const TEST_NAME = /\w(Tests?|TestCase|TestBase|Spec|IT)\b|\b(TestCase|Specification)\b/;
const TOP_LEVEL_MEMBER = /^(?!.*\bprivate\b).*\b(fun|val|var|typealias|def|given|implicit)\s/m;
/** Containers and annotation processors collect such classes. */
const COLLECTED =
  /@(Component|Configuration|AutoConfiguration|Service|Repository|(Rest)?Controller(Advice)?|SpringBoot(Application|Configuration)|Entity|Named|Singleton|\w+Scoped|Alternative|Factory|Module|InstallIn|TestInstallIn|Contributes\w+|AutoService|AutoScan|Given|When|Then|(Before|After)(Suite|Groups))\b/;
const SCANNER =
  /\b(SelectPackages|AnalyzeClasses|ClassFileImporter|ClassGraph|Reflections|ClassPath|Konsist|ClasspathSuite)\b|src\W{1,5}\w*[tT]est\W{1,5}(java|kotlin|groovy|scala)\b/;

export function outlineOf(text: string): Outline {
  const { code, topLevel, isBalanced } = layersOf(text);
  const declarations = topLevel.replace(/^\s*(package|import)\s[^;\n]*/gm, '');
  const types = [...declarations.matchAll(TYPE)];
  const canRun = types.some(
    ([, modifiers = '', keyword = '']) =>
      /class|object|record/.test(keyword) && !/abstract|sealed|annotation|enum/.test(modifiers),
  );
  const looksLikeTest =
    TEST_MARK.test(code) || (INHERITS.test(declarations) && TEST_NAME.test(declarations));
  const holdsTests = TEST_METHOD.test(code) ? 'surely' : looksLikeTest ? 'maybe' : 'no';
  return {
    packageName: /^\s*package\s+([^\s;]+)/m.exec(topLevel)?.[1]?.replaceAll('`', '') ?? '',
    types: types.map(([, , , name = '']) => name),
    words: new Set(text.match(WORD)),
    holdsTests: canRun ? holdsTests : 'no',
    isAmbient: !isBalanced || TOP_LEVEL_MEMBER.test(declarations) || COLLECTED.test(code),
    scansClasses: SCANNER.test(text),
  };
}

/** The text without comments and strings, and the part of that outside all brackets. */
function layersOf(text: string): { code: string; topLevel: string; isBalanced: boolean } {
  let [code, topLevel, depth] = ['', '', 0];
  for (const token of text.match(TOKEN) ?? []) {
    if (token === '{' || token === '(') depth += 1;
    const kept = /^(\/[/*]|["'(){}])/.test(token) ? ' ' : token;
    code += kept;
    if (token === '}' || token === ')') depth -= 1;
    if (depth === 0) topLevel += token === '}' ? '\n' : kept;
  }
  return { code, topLevel, isBalanced: depth === 0 };
}
