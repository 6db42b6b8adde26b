import { type Command, Option } from 'commander';
import { examples } from '../examples.ts';

export const clientOption = (clients: string[], description: string): Option =>
  new Option('--client <NAME>', description).choices(clients);

export function declareHooks(program: Command): void {
  const hooks = program
    .command('hooks')
    .summary('refresh the index and the archive after each turn and commit')
    .description('keep the index and the unredacted archive fresh after each turn and commit')
    .helpCommand(false)
    .addHelpText(
      'after',
      examples([
        ['hooks install', 'for each assistant that you have, and this repository'],
        ['hooks install --client git --repo ../api', 'for another repository'],
        ['hooks status', 'what is installed, and how the last run went'],
      ]),
    );

  const subcommand = (name: string, description: string, byDefault: string): Command =>
    hooks
      .command(name)
      .description(description)
      .addOption(clientOption(['claude-code', 'cursor', 'windsurf', 'git'], `only this one (default: ${byDefault})`))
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
