export const SESSION =
  'an id or the start of one, "latest", or the path of a session file, database, JSON export or replay';

export function examples(rows: [command: string, purpose: string][]): string {
  const width = Math.max(...rows.map(([command]) => command.length));
  return `\nExamples:\n${rows.map(([command, purpose]) => `  ${`vibe-replay ${command}`.padEnd(width + 14)}${purpose}`).join('\n')}`;
}
