export type CheckKind = 'test' | 'lint' | 'build' | 'commit';

const SCRIPT_RUNNER = '(?:npm|pnpm|yarn|bun|deno|turbo|nx|composer|make|just|task|rake)(?: run(?:-script)?| task)?';

/** Each row matches the start of one simple command, after wrappers and options are removed. */
const COMMANDS: Record<CheckKind, string[]> = {
  test: [
    `${SCRIPT_RUNNER} (?:tests?|t|spec|e2e)(?:[:_-]\\S+)?|make check`,
    'jest|vitest|mocha|ava|tap|jasmine|karma|playwright test|cypress run|ng test',
    'pytest|py\\.test|unittest|tox|nox|(?:manage\\.py|django-admin|hatch) test',
    'go test|gotestsum|ginkgo',
    'cargo (?:test|nextest)',
    '(?:mvnw?|gradlew?|sbt|lein)(?: \\S+)*? (?:\\S*:)?(?:test\\w*|verify|check)',
    'dotnet test|swift test|ctest|bazel test|flutter test',
    'rspec|rails test',
    'mix test',
    'phpunit|pest|artisan test',
  ],
  lint: [
    `${SCRIPT_RUNNER} (?:lint|type-?check|check|format|fmt)(?:[:_-]\\S+)?`,
    'eslint|biome|prettier|oxlint|stylelint|next lint',
    'ruff|flake8|pylint|mypy|pyright|ty check|black|isort|pre-commit run',
    'go (?:vet|fmt)|gofmt|golangci-lint|staticcheck',
    'cargo (?:clippy|fmt)',
    '(?:mvnw?|gradlew?)(?: \\S+)*? \\S*(?:checkstyle|spotless|ktlint|detekt|lint)\\S*|ktlint',
    'dotnet format|swiftlint|shellcheck',
    'rubocop|standardrb',
    'mix (?:credo|dialyzer|format)',
    'phpstan|psalm|phpcs|php-cs-fixer|pint',
  ],
  build: [
    `${SCRIPT_RUNNER} (?:build|compile)(?:[:_-]\\S+)?`,
    'tsc|vue-tsc|(?:vite|next|nuxt|astro|ng) build|webpack|rollup',
    '(?:uv|poetry|hatch) build',
    'go (?:build|install)',
    'cargo (?:build|check)',
    '(?:mvnw?|gradlew?|sbt)(?: \\S+)*? (?:\\S*:)?(?:compile\\w*|package|install|build|assemble\\w*)|javac',
    'dotnet (?:build|publish)|msbuild|swift build|xcodebuild|bazel build|docker build',
    'gem build',
    'mix compile',
    'make(?: all)?$|ninja',
  ],
  commit: ['git commit'],
};

const PATTERNS = Object.entries(COMMANDS).map(
  ([kind, rows]) => [kind as CheckKind, new RegExp(`^(?:${rows.join('|')})(?: |$)`)] as const,
);

const HEREDOC = /<<-? ?['"]?(\w+)['"]?([^\n]*)\n[\s\S]*?(?:\n[ \t]*\1(?=\s|$)|$)/g;
const QUOTED = /'[^']*'|"(?:[^"\\]|\\[\s\S])*"/g;
const WRAPPERS =
  /^(?:(?:\w+=\S*|sudo|env|time|timeout \S+|do|then|npx|bunx|uvx|php|python[\d.]*|(?:uv|poetry|pipenv|pdm|hatch|coverage) run|(?:bundle|pnpm|npm|yarn) exec)(?: |$))+/;
const OPTIONS = / (?:-C|-c|--filter|--prefix|--cwd|--workspace|--with|--extra|--group|--project) \S+| --?\S*/g;
/** A script this long is a file being written, and is read only as far as here. */
const MAX_COMMAND_LENGTH = 50_000;

/** The simple commands of a command line, with quoted text and here-documents emptied. */
export function simpleCommands(command: string): string[] {
  return command
    .slice(0, MAX_COMMAND_LENGTH)
    .replace(HEREDOC, '$2')
    .replace(QUOTED, (quoted) => (/^.[\w./~@+-]+.$/.test(quoted) ? quoted.slice(1, -1) : '""'))
    .replaceAll('\\\n', ' ')
    .split(/&&|\|\||[;|\n()]/)
    .map((part) => part.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
}

function kindOf(simple: string): CheckKind | undefined {
  if (/ --(?:help|version|dry-run|collect-only)\b/.test(simple)) return undefined;
  if (/^(?:\w+=\S* )*(?:node|tsx) .*--test\b/.test(simple)) return 'test';
  if (/^(?:node|tsx|bun|python[\d.]*|ruby) (?:\S*\/)?(?:tests?|\S*[._]test|test_\w+)\.\w+$/.test(simple)) return 'test';
  if (/^cmake .*--build\b/.test(simple)) return 'build';
  const withoutFolder = (text: string): string => text.replace(/^[^\s=]*\//, '');
  const bare = withoutFolder(withoutFolder(simple.slice(0, 500)).replace(OPTIONS, '').replace(WRAPPERS, ''));
  // Package managers also run installed programs by name: `pnpm vitest`.
  const forms = [bare, bare.replace(/^(?:pnpm|yarn|bun) /, '')];
  return PATTERNS.find(([, pattern]) => forms.some((form) => pattern.test(form)))?.[0];
}

/** The kinds of check that a command line runs, in order. */
export function checksIn(command: string): CheckKind[] {
  return [...new Set(simpleCommands(command).flatMap((simple) => kindOf(simple) ?? []))];
}
