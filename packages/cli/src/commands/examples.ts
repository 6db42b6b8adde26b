export const SESSION =
  'an id or the start of one, "latest", or the path of a session file, database, JSON export or replay';

/** Each purpose stands beside its command, or above it where the terminal is too narrow for that. */
export const examples = (rows: [command: string, purpose: string][]) => (): string => {
  const width = Math.max(...rows.map(([command]) => command.length));
  const beside = rows.map(([command, purpose]) => `  vibe-replay ${command.padEnd(width)}  ${purpose}`);
  const above = rows.map(([command, purpose]) => `  # ${purpose}\n  vibe-replay ${command}`.trimEnd());
  const fits = beside.every((line) => line.length <= (process.stdout.columns || 80));
  return `\nExamples:\n${(fits ? beside : above).join('\n')}`;
};
