import { Option } from 'commander';
import type { Declaration } from '../options.ts';

export const clientOption = (description: string): Option => new Option('--client <NAME>', description);

/** Gives `--client` its choices once a subcommand that has it is run, so that no other command loads the assistants. */
export function offerClients(parent: Declaration, kind: 'hooks' | 'mcp', others: string[] = []): void {
  parent.hook('preSubcommand', async (_, subcommand) => {
    const option = subcommand.options.find(({ long }) => long === '--client');
    if (!option) return;
    const { SOURCES } = await import('@vibe-replay/discovery');
    const { host } = await import('../../host.ts');
    const clients = SOURCES.filter((source) => source.settings?.(host)[kind]);
    option.choices([...clients.map(({ name }) => name), ...others]);
  });
}

export function declareHooks(program: Declaration): void {
  const hooks = program
    .command('hooks')
    .summary('refresh the index and the archive after each turn and commit')
    .description('keep the index and the unredacted archive fresh after each turn and commit')
    .helpCommand(false)
    .examples([
      ['hooks install', 'for each assistant that you have, and this repository'],
      ['hooks install --client git --repo ../api', 'for another repository'],
      ['hooks status', 'what is installed, and how the last run went'],
    ]);

  offerClients(hooks, 'hooks', ['git']);

  const subcommand = (name: string, description: string, byDefault: string): Declaration =>
    hooks
      .command(name)
      .description(description)
      .addOption(clientOption(`only this one (default: ${byDefault})`))
      .option('--repo <DIR>', "the repository for git's hook (default: the current one)");

  subcommand('install', 'add the hooks, or repair them', 'those that are present').action(async (options) =>
    (await import('./hooks.ts')).install(options),
  );
  subcommand('status', 'show the hooks, the MCP entries and the last run', 'all')
    .option('--json', 'print {hooks, mcp, lastRun}')
    .action(async (options) => (await import('./hooks.ts')).status(options));
  subcommand('uninstall', 'remove the hooks, and leave the rest as it was', 'all').action(async (options) =>
    (await import('./hooks.ts')).uninstall(options),
  );

  // Installed hooks call `run`, which starts `refresh` in the background.
  for (const name of ['run', 'refresh'] as const)
    hooks
      .command(name, { hidden: true })
      .helpOption(false)
      .allowUnknownOption()
      .allowExcessArguments()
      .action(() => import('./run.ts').then((module) => module[name]()).catch(() => {}));
}
