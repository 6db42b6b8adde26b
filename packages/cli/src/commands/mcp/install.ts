import { mcpEntries } from '@vibe-replay/integrations';
import { UserError } from '@vibe-replay/model';
import { host } from '../../host.ts';
import { installEach, ofClient, uninstallEach } from '../../integrate.ts';
import { say } from '../../terminal/terminal.ts';

export async function install({ client }: { client?: string }): Promise<void> {
  const entries = ofClient(mcpEntries(host), client).filter(({ isPresent }) => client || isPresent);
  if (!entries.length) {
    const names = mcpEntries(host).map(({ name }) => name);
    throw new UserError(`Found neither ${names.join(' nor ')}. Name one with --client.`);
  }
  if ((await installEach(entries)).length) say('Restart the assistant for it to start the server "vibe-replay".');
}

export async function uninstall({ client }: { client?: string }): Promise<void> {
  await uninstallEach(ofClient(mcpEntries(host), client));
}
