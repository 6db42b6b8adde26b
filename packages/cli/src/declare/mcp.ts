import type { Command } from 'commander';

/** Gives the command, for its subcommands to be attached to. */
export function declareMcp(program: Command): Command {
  return program
    .command('mcp')
    .summary('let an assistant recall your sessions, as an MCP server')
    .description('let an assistant recall your sessions: an MCP server on standard input and output')
    .action(async () => (await import('../commands/mcp/mcp.ts')).serveMcp());
}
