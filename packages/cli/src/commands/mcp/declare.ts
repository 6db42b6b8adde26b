import { clientOption, offerClients } from '../hooks/declare.ts';
import type { Declaration } from '../options.ts';

export function declareMcp(program: Declaration): void {
  const mcp = program
    .command('mcp')
    .summary('let an assistant recall your sessions, as an MCP server')
    .description('let an assistant recall your sessions: an MCP server on standard input and output')
    .action(async () => (await import('./mcp.ts')).serveMcp())
    .examples([
      ['mcp install --client cursor', 'let Cursor start the server'],
      ['hooks status', 'see where it is installed'],
    ]);

  offerClients(mcp, 'mcp');

  mcp
    .command('install')
    .description("add the server to an assistant's settings, or repair its entry")
    .addOption(clientOption('only this one (default: those that are present)'))
    .action(async (options) => (await import('./install.ts')).install(options));

  mcp
    .command('uninstall')
    .description('remove that entry, and leave the rest as it was')
    .addOption(clientOption('only this one (default: both)'))
    .action(async (options) => (await import('./install.ts')).uninstall(options));
}
