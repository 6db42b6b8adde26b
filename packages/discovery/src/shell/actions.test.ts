import { expect, test } from 'vitest';
import { actionsOf } from './actions.ts';
import { programsOf } from './parse/programs.ts';

const actions = (line, dialect?) => actionsOf(programsOf(line, '/p', dialect), '/p');
const checksIn = (line) =>
  actions(line).flatMap(({ kind }) => (['test', 'lint', 'build', 'ci', 'commit'].includes(kind) ? kind : []));

const COMMANDS = {
  test: [
    'npm test',
    'cd web && pnpm --filter app run test:unit 2>&1 | tail -20',
    'CI=1 npx vitest run',
    './node_modules/.bin/jest',
    'pnpm vitest',
    'node --test test/',
    'uv run pytest -m unit',
    '.venv/bin/python -m pytest',
    'python manage.py test',
    'go test ./...',
    'cargo nextest run',
    './gradlew :app:test',
    'mvn clean verify',
    'dotnet test',
    'bundle exec rspec',
    'MIX_ENV=test mix test',
    'vendor/bin/phpunit',
    'php artisan test',
    'make test',
  ],
  lint: ['npm run lint', 'uv run ruff check', 'go vet ./...', 'cargo clippy', 'mix credo --strict', 'rubocop -a'],
  build: [
    'yarn build',
    'npx tsc --noEmit',
    'go build',
    'cargo build',
    'mvn package',
    'dotnet build',
    'mix compile',
    'make -j4',
  ],
  commit: ['git commit -m "make npm test pass"', "git -C app commit -F - <<'EOF'\nnpm test\nEOF"],
};

test.each(Object.entries(COMMANDS).flatMap(([kind, commands]) => commands.map((command) => [command, kind])))(
  '%s is a %s',
  (command, kind) => {
    expect(checksIn(command)).toEqual([kind]);
  },
);

test.each([
  'echo "npm test"',
  'grep -r pytest .',
  'ls test',
  'cat > x <<EOF\ncargo test\nEOF',
  'pytest --version',
  'git log',
  'python scripts/verify_spec.py',
  'ruby -ne print a_test.rb',
  'npm install jest',
])('%s is no check', (command) => {
  expect(checksIn(command)).toEqual([]);
});

test('finds each check of a chain', () => {
  expect(checksIn('npm run build && npm test; git commit -am x')).toEqual(['build', 'test', 'commit']);
});

test.each([
  ['go test ./...', null],
  ['make test PYTHON=.venv/bin/python', null],
  ['pytest -q -n 4 tests/', null],
  ['pytest tests/test_kiln.py -k cools', 'tests/test_kiln.py cools'],
  ['npm test -- --grep cools', 'cools'],
  ['pytest /p/tests/test_kiln.py', 'tests/test_kiln.py'],
  ['cargo test cools', 'cools'],
])('%s is confined to %s', (line, only) => expect(actions(line)).toMatchObject([{ only }]));

test('reads PowerShell’s checks, status and commits', () => {
  const line = 'cd web; Invoke-Pester; Write-Host "exit $LASTEXITCODE"; git commit -m @\'\nAdd logs\n\nWhy\n\'@';
  expect(actions(line, 'powershell')).toMatchObject([
    { kind: 'test', folder: 'web', statusAfter: 'exit ' },
    { kind: 'commit', subject: 'Add logs' },
  ]);
});
