const DATA = /\.(json|txt|csv|tsv|ya?ml|toml|ini|xml|html|sql|graphql|j2|jinja2?)$/;
const TEST = /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;
const CONFIGURATION =
  /(^|\/)(\.|(setup|noxfile)\.py$|(pyproject|pytest|tox|mypy|ruff|uv)\.(toml|ini)$|(requirements|constraints|LICENSE)[^/]*(\/|\.txt$))/;
// No test reaches these, so a fault there would only use up time.
const UNTESTED_FOLDER = /^(p?docs?|examples?|website|posts|tools|scripts|benchmarks?)\//;

export const isTestFile = (file: string): boolean => TEST.test(file);

export function roleOf(file: string): 'source' | 'data' | undefined {
  if ([TEST, CONFIGURATION, UNTESTED_FOLDER].some((pattern) => pattern.test(file)))
    return undefined;
  if (file.endsWith('.py')) return 'source';
  return DATA.test(file) ? 'data' : undefined;
}
