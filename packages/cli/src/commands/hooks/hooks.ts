import { resolve } from 'node:path';
import { archiveFolder, archiveTrouble } from '@vibe-replay/archive';
import { sourceNamed } from '@vibe-replay/discovery';
import {
  anyOf,
  assistantHooks,
  gitHook,
  type Integration,
  type LastRun,
  mcpEntries,
  NoRepository,
  readLastRun,
  type Status,
  statusFor,
} from '@vibe-replay/integrations';
import { formatDuration, formatNumber, jsonText, plainText, plural, UsageError, UserError } from '@vibe-replay/model';
import { host, LAUNCHER, withTilde } from '../../host.ts';
import { installEach, ofClient, reportRefusal, uninstallEach } from '../../integrate.ts';
import { EXIT, print, say, warn } from '../../terminal/terminal.ts';

interface Options {
  client?: string;
  repo?: string;
  json?: boolean;
}

function chosenHooks({ client, repo }: Options): Integration[] {
  if (repo === '') throw new UsageError('Give --repo a folder.');
  const hooks = ofClient(assistantHooks(host), client);
  if (client && client !== 'git') {
    if (repo) throw new UsageError(`--repo is for git's hook. Leave it out with --client ${client}.`);
    return hooks;
  }
  try {
    hooks.push(gitHook(resolve(repo ?? '.'), host));
  } catch (error) {
    if (client || repo) throw error;
    if (!(error instanceof NoRepository)) reportRefusal(error);
  }
  return hooks;
}

export async function install(options: Options): Promise<void> {
  const hooks = chosenHooks(options).filter(({ isPresent }) => options.client || isPresent);
  if (!hooks.length)
    throw new UserError(`Found no ${anyOf(assistantHooks(host))}, and no git repository here. Name one with --client.`);
  const done = await installEach(hooks);
  if (!done.length) return;
  const trouble = archiveTrouble(host);
  if (trouble)
    warn(`The hooks will archive nothing until this is mended. ${withTilde(trouble.path)}: ${trouble.reason}.`);
  else say(`The hooks keep the search index fresh, and copy all your sessions to ${withTilde(archiveFolder(host))}.`);
  say('That archive is unredacted and private: it holds every secret that the sessions do.');
  for (const { client } of done) {
    const notice = sourceNamed(client)?.settings?.(host).hooks?.notice;
    if (notice) say(notice);
  }
}

export async function uninstall(options: Options): Promise<void> {
  await uninstallEach(chosenHooks(options));
}

type Row = Pick<Integration, 'client' | 'name' | 'path'> &
  Omit<Status, 'state'> & { state: Status['state'] | 'unreadable' };

function rowOf(integration: Integration): Row {
  const { client, name, path } = integration;
  try {
    return { client, name, path, ...statusFor(integration, LAUNCHER) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { client, name, path, state: 'unreadable', node: null, script: null, problems: [error.message] };
  }
}

const indented = (messages: string[]): string[] => messages.map((message) => message.replace(/^/gm, '    '));

const rowLines = ({ name, state, path, problems }: Row): string[] => [
  `  ${name.padEnd(13)}${(state === 'absent' ? 'not installed' : state).padEnd(15)}${withTilde(path)}`,
  ...indented(problems),
];

function lastRunLines(run: LastRun | null): string[] {
  if (!run) return ['No hook has run yet.'];
  const age = formatDuration(Math.max(0, host.now() - Date.parse(run.finishedAt)));
  const deferred = run.deferred ? `, ${formatNumber(run.deferred)} large and left for later` : '';
  const counts = `${plural(run.sessions, 'session')}, ${formatNumber(run.archived)} newly archived${deferred}`;
  return [`Last run, ${age} ago: ${counts}${run.errors.length ? ', with errors:' : '.'}`, ...indented(run.errors)];
}

export function status(options: Options): void {
  const hooks = chosenHooks(options).map(rowOf);
  const mcp = ofClient(mcpEntries(host), options.client).map(rowOf);
  const lastRun = readLastRun(host);
  if ([...hooks, ...mcp].some(({ problems }) => problems.length)) process.exitCode = EXIT.failure;
  const section = (title: string, rows: Row[]): string[] => (rows.length ? [title, ...rows.flatMap(rowLines), ''] : []);
  const lines = [...section('Hooks', hooks), ...section('MCP server', mcp), ...lastRunLines(lastRun)];
  print(options.json ? jsonText({ hooks, mcp, lastRun }, 2) : plainText(lines.join('\n')));
}
