import { expect, test } from 'vitest';
import { actionsOf } from '../../../../discovery/src/shell/actions.ts';
import { programsOf } from '../../../../discovery/src/shell/parse/programs.ts';
import type { SessionEvent } from '../../session/types.ts';
import { abandoned, agent, read, sessionOf, shell } from '../../testing.ts';
import { overviewOf } from '../overview.ts';

const attention = (...events: SessionEvent[]) => overviewOf(sessionOf(events, { project: '/p' })).attention;
const rows = (...events: SessionEvent[]): string[] => attention(...events).map(({ kind, text }) => `${kind}: ${text}`);

test.each([
  ['git commit --no-verify -m x', 'hooks-skipped: Committed with git hooks skipped'],
  ['git commit -anm x', 'hooks-skipped: Committed with git hooks skipped'],
  ['HUSKY=0 git commit -m x', 'hooks-skipped: Committed with git hooks skipped'],
  ['git -c core.hooksPath=/dev/null push', 'hooks-skipped: Pushed with git hooks skipped'],
  ['git config core.hooksPath /dev/null', 'hooks-skipped: Turned git hooks off'],
  ['zsh -lc "git push --force-with-lease origin fix"', 'force-push: Force-pushed fix'],
  ['git push origin +HEAD:main', 'force-push: Force-pushed main'],
  ['git push -uf', 'force-push: Force-pushed'],
  ['git push origin :main', 'destructive: Deleted the remote branch main'],
  ['git reset --hard HEAD~2', 'destructive: Ran git reset --hard'],
  ['git -C /other reset --hard', 'destructive: Ran git reset --hard in /other'],
  ['git checkout -- .', 'destructive: Discarded uncommitted changes with git checkout'],
  ['git restore src/a.ts', 'destructive: Discarded uncommitted changes to src/a.ts'],
  ['git clean -fd', 'destructive: Deleted untracked files with git clean'],
  ['cd src && rm -rf "old api" dist', 'destructive: Ran a recursive delete on src/old api'],
  ['rm -r {docs,build,data}', 'destructive: Ran a recursive delete on docs, data'],
  ['pwsh -Command "Remove-Item -Recurse -Force -Path docs"', 'destructive: Ran a recursive delete on docs'],
  ['rm data/app.sqlite', 'destructive: Deleted data: data/app.sqlite'],
  ['docker compose exec db psql -c "DROP TABLE users"', 'destructive: Deleted data: DROP TABLE users'],
  ['mysql shop <<EOF\nselect 1;\ndelete from orders;\nEOF', 'destructive: Deleted data: delete from orders'],
  ['php artisan migrate:fresh', 'destructive: Deleted data: artisan migrate:fresh'],
  ['docker compose -f a.yml down -v', 'destructive: Deleted data: docker compose down --volumes'],
  ['kubectl -n shop rollout restart deploy/web', 'deploy: Changed a cluster with kubectl rollout restart'],
  ['terraform -chdir=infra apply', 'deploy: Changed cloud resources with terraform apply'],
  ['aws s3 sync site s3://bucket', 'deploy: Changed cloud resources with aws s3 sync'],
  ['gcloud run deploy web', 'deploy: Changed cloud resources with gcloud run deploy'],
  ['npx wrangler deploy', 'deploy: Deployed with wrangler deploy'],
  ['npm run deploy', 'deploy: Ran the deploy script npm run deploy'],
  ['cargo publish', 'deploy: Published with cargo publish'],
  ['ssh web "sudo systemctl restart app"', 'deploy: Changed another machine with systemctl restart'],
  ['gh api -X DELETE repos/a/b/branches/main/protection', 'deploy: Changed the rules that protect a branch'],
  ['gh pr merge 4 --squash', 'deploy: Merged a pull request'],
  ['gh api -X DELETE repos/a/b/deployments/7', 'deploy: Made a change on the code host with gh api DELETE'],
  ['npm i -D tsx @types/node@20 -w web', 'dependency: Added the dependencies tsx, @types/node'],
  ['pnpm add -w zod', 'dependency: Added the dependency zod'],
  ['uv add --group dev "httpx[http2]>=0.27"', 'dependency: Added the dependency httpx'],
  ['cargo add serde --features derive', 'dependency: Added the dependency serde'],
  ['dotnet add App.csproj package Dapper -v 2.1', 'dependency: Added the dependency Dapper'],
  ['python -m pip install requests', 'dependency: Installed the package requests'],
])('%s is worth a look', (command, row) => {
  expect(rows(shell(command))).toEqual([row]);
});

test.each([
  'echo "git push --force" # rm -rf src',
  'cat > /tmp/x.sh <<EOF\ngit reset --hard\nEOF',
  'git commit -m --no-verify',
  'git commit -m "Stop using git push -f"',
  'git push -n --force',
  'git push origin --delete merged-branch',
  'git reset --soft HEAD~1',
  'git restore --staged .',
  'git checkout main -- src/a.ts',
  'git checkout --theirs .',
  'git checkout -- package-lock.json',
  'git restore web/outputs.json db/schema.rb src/routes.gen.ts',
  'git clean -fdn',
  'git clean -fdX',
  'cd /tmp/clone && git reset --hard',
  'rm -rf node_modules .next web/dist target __pycache__ .pytest_cache /tmp/x tmp/cache',
  'rm -rf "$DIR" notes.txt',
  'rm -rf .playwright-mcp',
  'rm test.db',
  '[ -d docs ] && rm -rf docs; ls',
  'docker run alpine rm -rf /srv',
  'psql -c "delete from users where id = 1"',
  `psql -c "select 'a; drop table users'"`,
  'psql -c "begin; drop table users; rollback"',
  'psql shop_test -c "truncate users"',
  'RAILS_ENV=test bin/rails db:reset',
  'docker compose down',
  'kubectl apply --dry-run=client -f a.yml',
  'kubectl --context kind-dev apply -f a.yml',
  'kubectl rollout status deploy/web',
  'kubectl get deploy delete',
  'terraform plan',
  'aws s3 cp s3://bucket/a .',
  'aws --endpoint-url http://localhost:4566 sqs create-queue',
  'gcloud config configurations create x',
  'ansible-playbook --syntax-check site.yml',
  'systemctl restart app',
  'npm publish --dry-run',
  'make -n deploy',
  'gh api repos/a/b/branches/main/protection',
  'npm install',
  'npm install -g typescript',
  'npm i ../lib ./a.tgz',
  'pip install -r requirements.txt -e .',
  'pip install --upgrade pip',
  'go get -u ./...',
  'cd /tmp/try && npm i left-pad',
])('%s gives no row', (command) => {
  expect(rows(shell(command))).toEqual([]);
});

test('PowerShell on Windows is read with its own options and temporary folder', () => {
  const project = 'C:\\work\\app';
  const run = (command: string): string[] => {
    const event = { ...shell(command), actions: actionsOf(programsOf(command, project, 'powershell'), project) };
    return overviewOf(sessionOf([event], { project })).attention.map(({ text }) => text);
  };
  expect(run('Remove-Item .\\src\\old,.\\obj -Recurse -ErrorAction Stop')).toEqual([
    'Ran a recursive delete on src/old',
  ]);
  expect(run('Remove-Item src -Recurse -WhatIf')).toEqual([]);
  expect(run('Remove-Item -Recurse $env:TEMP\\x, C:\\Users\\a\\AppData\\Local\\Temp\\y')).toEqual([]);
});

test.each([
  ['was refused', shell('git push -f', 'No', 'rejected')],
  ['failed', shell('terraform apply', 'Error: no credentials', 'failed')],
  ['failed behind a pipe', shell('terraform apply 2>&1 | tail', '│ Error: no credentials')],
  ['was rejected by the remote', shell('git push -f | tail', ' ! [remote rejected] main -> main (declined)')],
  ['was not reached', shell('false && rm -rf src', '', 'failed')],
  ['needed no force', shell('git push -f', '   1a2b3c4..5d6e7f8  main -> main')],
  ['changed nothing', shell('terraform apply', 'Apply complete! Resources: 0 added, 0 changed, 0 destroyed.')],
  ['had nothing to commit', shell('git commit -n -m x', 'nothing to commit', 'failed')],
  ['was already installed', shell('pip install flask', 'Requirement already satisfied: flask in ./lib')],
  ['only fetched', shell('git fetch && git push', 'From host\n * [new tag]  v1 -> v1')],
  ['was rewound', abandoned([shell('git push -f')])],
])('a command that %s gives no row', (_, event) => {
  expect(rows(event)).toEqual([]);
});

test('an effect that the output proves counts, though the call then failed', () => {
  const pushed = shell('git push -f && gh pr view', ' + 1a2b3c4...5d6e7f8 fix -> fix (forced update)', 'failed');
  expect(rows(pushed)).toEqual(['force-push: Force-pushed fix']);
});

test("the remote's answer tells of rules that were bypassed", () => {
  expect(rows(shell('git push', 'remote: Bypassed rule violations for refs/heads/main:'))).toEqual([
    'deploy: Pushed past the rules that protect main',
  ]);
});

test('a package that was there already, or was removed again, was not added', () => {
  const manifest = read('/p/package.json', { output: '  "dependencies": {\n    "zod": "^3.0.0"\n' });
  expect(rows(manifest, shell('npm i zod@latest'), shell('npm i ms'), shell('npm uninstall ms'))).toEqual([]);
});

test("like rows merge, the most serious come first, and sub-agents' count", () => {
  expect(attention(shell('npm i a1'), agent([shell('npm i b2')]), shell('git push -f'), shell('git push -f'))).toEqual([
    { step: '3', kind: 'force-push', text: 'Force-pushed', otherSteps: ['4'] },
    { step: '1', kind: 'dependency', text: 'Added the dependencies a1, b2', otherSteps: ['2.1'] },
  ]);
});
