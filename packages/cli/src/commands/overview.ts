import { type Command, Help } from 'commander';

const GROUPS: Record<string, string[]> = {
  'Review and share:': ['review', 'export', 'scan', 'publish'],
  'Look through your history:': ['list', 'search', 'stats', 'lessons', 'serve', 'why', 'link'],
  'Keep and continue:': ['migrate', 'archive', 'restore'],
  'Set up:': ['mcp', 'hooks', 'doctor'],
};

function commandLines(program: Command): string[] {
  const width = Math.max(...program.commands.map((command) => command.name().length));
  return Object.entries(GROUPS).flatMap(([heading, names]) => [
    heading,
    ...names
      .flatMap((name) => program.commands.filter((command) => command.name() === name))
      .map((command) => `  ${command.name().padEnd(width)}  ${command.summary() || command.description()}`),
    '',
  ]);
}

/** Makes the main help start with the commands, in groups. Call this last, or the commands would inherit that help. */
export function declareOverview(program: Command): void {
  program
    .configureHelp({
      visibleCommands: () => [],
      commandDescription: () =>
        [
          program.description(),
          '',
          ...commandLines(program),
          '"vibe-replay COMMAND --help" has the options of each. With no command, it writes',
          'a replay and opens it, and takes what follows.',
        ].join('\n'),
      // Wrapping would undo the columns.
      boxWrap: (text, width) => (text.includes('\n') ? text : new Help().boxWrap(text, width)),
    })
    .allowExcessArguments()
    .hook('preAction', (_, command) => {
      if (command === program && program.args.length > 1)
        program.error(`error: "${program.args[0]}" is not a command. To replay several sessions, use "export".`);
    });
}
