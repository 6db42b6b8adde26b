import type { CheckKind } from '@vibe-replay/model';
import { anyOf, operandsOf, optionValues, valuesOf } from './arguments.ts';
import { type Program, programName, resolvePath } from './parse/program.ts';

export interface Check {
  kind: CheckKind;
  suite: string;
  folder: string | null;
  only: string | null;
  isScript: boolean;
}

/** Each pattern matches the start of a program's name and operands. What it matches names the suite. */
const TOOLS: Record<CheckKind, string[]> = {
  test: [
    'jest|vitest(?! list| bench| init)|mocha|ava|tap|jasmine|karma start|playwright test|cypress run|vscode-test',
    '(?:ng|bun|deno|react-scripts|vue-cli-service|ember|hardhat|forge) test',
    'pytest|py\\.test|unittest|nose2|tox|nox|behave|(?:manage\\.py|django-admin|hatch) test',
    'go test|gotestsum|ginkgo|cargo (?:test|nextest run)|ctest|bats|invoke-pester|busted|prove',
    '(?:dotnet|swift|bazel|bazelisk|flutter|dart|meson|stack|cabal|lein|mix|gleam|zig build|zig|terraform) test',
    'rspec|cucumber|rails test(?::\\w+)?|dune (?:runtest|test)|rebar3 (?:eunit|ct)|crystal spec',
    'phpunit|paratest|pest|behat|artisan test',
  ],
  lint: [
    'eslint|biome (?:check|lint|ci)|oxlint|stylelint|(?:next|ng|deno|helm|buf) lint|svelte-check|knip',
    'ruff(?: check)?(?! format| rule| clean)|flake8|pylint|mypy|(?:based)?pyright|ty check|bandit|pre-commit run',
    'go vet|golangci-lint run|staticcheck|cargo clippy|clang-tidy|cppcheck|ktlint|detekt|swiftlint',
    'shellcheck|hadolint|actionlint|yamllint|markdownlint(?:-cli2?)?|tflint|terraform validate|invoke-scriptanalyzer',
    'rubocop|standardrb|brakeman|mix (?:credo|dialyzer)|phpstan|psalm|phpcs|(?:dart|flutter) analyze|hlint|luacheck',
  ],
  build: [
    'tsc|tsgo|vue-tsc|(?:vite|next|nuxt|astro|ng) build|webpack(?! serve)|rollup|deno check',
    '(?:uv|poetry|hatch|go|cargo|dotnet|swift|bazel|bazelisk|flutter|stack|cabal|dune|zig|gem|forge) build',
    'cargo check|dotnet publish|msbuild|javac|(?:mix|meson|rebar3) compile|ninja|docker (?:buildx |compose )?build',
  ],
  ci: ['gh pr checks|gh run (?:view|watch|list)|glab ci (?:status|view|trace|get)'],
};
const TOOL_PATTERNS = Object.entries(TOOLS).map(
  ([kind, rows]) => [kind as CheckKind, new RegExp(`^(?:${rows.join('|')})(?= |$)`)] as const,
);

/** These rewrite files, and check nothing, unless an option says so. */
const FORMATTER =
  /^(?:prettier|black|isort|pint|(?:ruff|biome|mix|dotnet|dart) format|(?:cargo|deno|terraform) fmt)(?= |$)/;
const CHECK_ONLY = anyOf('--check(?:-only|-formatted)? --verify-no-changes --set-exit-if-changed --test -check');

/** Programs that run the project's own scripts or goals, and the names that those usually have. */
const SCRIPT_RUNNER = anyOf('npm pnpm yarn bun deno turbo nx lerna composer make gmake just task rake mise poe');
const BUILD_TOOL = anyOf('mvnw? gradlew? sbt xcodebuild');
const SCRIPTS: [CheckKind, RegExp][] = [
  [
    'test',
    /^(?:tests?|e2e|coverage)(?:[:_-](?!.*(?:watch|setup|prepare|clean|install|db|up\b|down\b)).+)?$|^\w+[:_-]tests?$/,
  ],
  ['lint', /^(?:lint|vet|type-?check|check-types|check|(?:format|fmt)[:_-]check)(?:[:_-].+)?$/],
  ['build', /^(?:build|compile|all)(?:[:_-](?!.*watch).+)?$/],
];
const GOALS: [CheckKind, RegExp][] = [
  ['test', /(?:^|:)(?:test(?!-compile|Classes)\w*|\w+Test|verify|check)$/],
  ['lint', /checkstyle|spotless:?check|ktlint|detekt|lint/i],
  ['build', /(?:^|:)(?:(?:test-)?compile\w*|package|install|build|assemble\w*)$/],
];

const RUNS_NOTHING =
  anyOf(`--help -h --version --dry-run --collect-only --co --list --listTests --list-tests -list --init
  --showConfig --print-config --fixtures --markers --watch --watchAll`);
const FOLDER_OPTION = anyOf('-C --prefix --cwd --dir --directory --package-path');
const PACKAGE_OPTION = anyOf('--filter -F --workspace -w');
const NAME_OPTION = anyOf(`-k -t -g -m -run --grep --name --example --filter --tests --test --only --tag --project -pl
  -Dtest -Dit.test --testNamePattern --testPathPatterns? --test-name-pattern --package -FullNameFilter -TagFilter`);
const VALUED =
  anyOf(`-[Ccfjkmnoprtgw] -run -pl -count -timeout -tags -cover(?:profile|pkg) -Output -Configuration --prefix
  --cwd --dir(?:ectory)? --filter --workspace --config(?:uration)? --(?:test-)?reporter --project --grep --name --example
  --tests? --only --tag --package --features --target --(?:manifest|package)-path --cov(?:-report|-config)? --ignore --deselect --exclude
  --import --require --loader --env-file --format --tb --seed --timeout --workers --maxWorkers --retries --root(?:dir)?
  --testNamePattern --testPathPatterns? --test-name-pattern --junit-?xml --outputFile --repo -R`);
/** A target that is all of a project's tests. A pattern is, unless it starts in a folder of some of them. */
const EVERYTHING =
  /^(?:\.[\\/])?(?:\.|\.\.\.|tests?|specs?|src|__tests__)?[\\/]?$|^(?:\.[\\/]|[^*]*\b(?:tests?|specs?|src|lib|packages|__tests__)[\\/])?[\w.-]*\*|\.(?:sln|csproj)$/;
const TEST_FILE =
  /(?:^|[\\/])(?:tests?|run[-_]?tests?|test_[\w-]+|[\w.-]+[._-]test|[\w.-]+[._-]spec(?!\.py|\.sh))\.(?:[cm]?[jt]s|py|rb|sh)$/;
/** A variable for `make` that does not choose tests. */
const SETTING = /^(?!\w*(?:TEST|SPEC|FILE|PKG|ARGS))\w+=/i;
const INTERPRETER = anyOf('node tsx ts-node bun python[\\d.]* py ruby php');

/** The files, names or packages to which a run is confined. */
function narrowing(kind: CheckKind, suite: string, values: string[], operands: string[]): string | null {
  if (kind === 'lint') return operands.filter((each) => /^[^*]*\w\.\w+$/.test(each)).join(' ') || null;
  if (kind !== 'test') return null;
  const takesNames = /^(?:jest|vitest|cargo|playwright|unittest|manage|bun)/.test(suite);
  const targets = operands.filter(
    (each) =>
      !EVERYTHING.test(each) && (takesNames ? !/^(?:run|discover|\d+)$/.test(each) : /[\\/]|\w\.[a-z]|::/i.test(each)),
  );
  const shortOption = { rails: /^-[ni]$/, ruby: /^-n$/, rspec: /^-e$/, cargo: /^-p$/ }[suite.split(' ')[0] ?? ''];
  const names = [NAME_OPTION, shortOption].flatMap((option) =>
    option instanceof RegExp ? optionValues(values, option) : [],
  );
  return [...targets, ...names].join(' ') || null;
}

function scriptsOf(name: string, values: string[], folder: string | null): Check[] {
  const end = values.includes('--') ? values.indexOf('--') : values.length;
  const operands = operandsOf(values.slice(0, end), VALUED);
  const workspace = operands[0] === 'workspace' ? operands.splice(0, 2).slice(1) : [];
  if (/^(?:run|run-script|task)$/.test(operands[0] ?? '')) operands.shift();
  const isMake = name.endsWith('make');
  if (isMake && values.includes('-n')) return [];
  const goals = isMake ? operands.filter((each) => !each.includes('=')) : operands.slice(0, 1);
  if (isMake && !goals.length) return [{ kind: 'build', suite: name, folder, only: null, isScript: true }];
  const packages = [...workspace, ...optionValues(values.slice(0, end), PACKAGE_OPTION)];
  return goals.flatMap((typed) => {
    const goal =
      typed === 't' || (isMake && typed === 'check') || (name === 'rake' && typed === 'spec') ? 'test' : typed;
    const kind = SCRIPTS.find(([, pattern]) => pattern.test(goal))?.[0];
    if (!kind) return [];
    const suite = [name, typed === 't' ? goal : typed, ...packages.map((each) => `(${each})`)].join(' ');
    const passed = values
      .slice(values.indexOf(typed) + 1)
      .filter((each) => !packages.includes(each) && !SETTING.test(each));
    const only = narrowing(kind, suite, passed, operandsOf(passed, VALUED));
    // A package that is chosen by name runs in its own folder, wherever the shell is.
    return { kind, suite, folder: packages.length ? null : folder, only, isScript: true };
  });
}

function goalOf(name: string, values: string[], folder: string | null): Check[] {
  const skipsTests = /-D(?:skipTests|maven\.test\.skip)(?!=false)|-x test/.test(values.join(' '));
  const goals = operandsOf(values, /^-(?:f|x|p|pl|scheme|destination|-tests)$/);
  const kind = GOALS.find(
    ([each, pattern]) => !(skipsTests && each === 'test') && goals.some((goal) => pattern.test(goal)),
  )?.[0];
  if (!kind) return [];
  const suite = `${name.replace(/w$/, '')} ${kind}`;
  return [{ kind, suite, folder, only: narrowing(kind, suite, values, []), isScript: false }];
}

function toolOf(name: string, values: string[], folder: string | null): Check[] {
  const words = [name, ...operandsOf(values, VALUED).filter((each) => !each.startsWith('+'))];
  const line = words.slice(0, 4).join(' ');
  const check = (kind: CheckKind, suite: string, operands = words.slice(suite.split(' ').length)): Check[] => [
    {
      kind,
      suite: kind === 'ci' ? 'CI' : suite,
      folder,
      only: narrowing(kind, suite, values, operands),
      isScript: false,
    },
  ];
  const formatter = FORMATTER.exec(line)?.[0];
  if (formatter) return values.some((value) => CHECK_ONLY.test(value)) ? check('lint', formatter) : [];
  for (const [kind, pattern] of TOOL_PATTERNS) {
    const suite = pattern.exec(line)?.[0];
    if (suite) return check(kind, suite);
  }
  if (name === 'cmake' && values.includes('--build')) return check('build', name);
  if (TEST_FILE.test(name)) return check('test', name);
  if (!INTERPRETER.test(name)) return [];
  if (values.includes('--test')) return check('test', `${name} --test`, words.slice(1));
  const file = words.slice(1, 3).find((word) => /\.\w+$/.test(word)) ?? '';
  return TEST_FILE.test(file) && !values.some((value) => /^(?:-[alnw]*[cep]|--check)$/.test(value))
    ? check('test', name)
    : [];
}

/** What to call a program that is not known: `make verify` says more than `make`. */
export function labelOf(program: Program): string {
  const formatter = FORMATTER.exec(`${program.name} ${valuesOf(program)[0] ?? ''}`)?.[0];
  if (formatter) return formatter;
  const goals = SCRIPT_RUNNER.test(program.name) ? operandsOf(valuesOf(program), VALUED) : [];
  const goal = goals.find((each) => each !== 'run' && !each.includes('='));
  return goal && /^[\w:.-]{1,40}$/.test(goal) ? `${program.name} ${goal}` : program.name;
}

/** The checks that a program runs. `make lint test` is two. */
export function checksOf(program: Program): Check[] {
  const { name } = program;
  const values = valuesOf(program);
  if (values.some((value) => RUNS_NOTHING.test(value) && !(name === 'gh' && value === '--watch'))) return [];
  const [entered] = optionValues(values, FOLDER_OPTION);
  const folder = entered ? resolvePath(program.folder, entered) : program.folder;
  if (BUILD_TOOL.test(name)) return goalOf(name, values, folder);
  const direct = toolOf(name, values, folder);
  const { workspace } = program;
  if (workspace) return direct.map((check) => ({ ...check, suite: `${check.suite} (${workspace})`, folder: null }));
  if (direct.length) return direct;
  const scripts = SCRIPT_RUNNER.test(name) ? scriptsOf(name, values, folder) : [];
  if (scripts.length) return scripts;
  // These also run a program by its name or path: `pnpm vitest`, `php artisan test`.
  const [first = '', ...rest] = values;
  if (!INTERPRETER.test(name) && !/^(?:pnpm|yarn)$/.test(name)) return [];
  return toolOf(programName(first).replace(/\.[cm]?js$/, ''), rest, folder);
}
