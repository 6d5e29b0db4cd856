const PROSE = /\.(md|markdown|rst|adoc)$/i;
const PROJECT_NOTES =
  /(^|\/)(readme|changelog|licen[cs]e|contributing|claude|agents)(\.(md|markdown|rst|txt))?$/i;
const TOOL_FOLDERS =
  /(^|\/)\.(claude|cursor|github|gitlab|circleci|ci|vscode|idea|husky|changeset)\//;
const TOOL_FILES =
  /(^|\/)(\.(editorconfig|gitignore|gitattributes|gitlab-ci\.yml|mcp\.json|DS_Store)|CODEOWNERS|affected\.config\.json|\.?(prettier|eslint)(rc|ignore|\.config)(\.\w+)?)$/;

/** Notes and editor, CI or agent settings. They affect a test only if its footprint names them. */
export function isInert(path: string, ownedByRoot: boolean): boolean {
  return (
    (ownedByRoot && PROSE.test(path)) ||
    PROJECT_NOTES.test(path) ||
    TOOL_FOLDERS.test(path) ||
    TOOL_FILES.test(path)
  );
}
