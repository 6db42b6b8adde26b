import { type Change, type Integration, refuseTemporary, throughUpgrades } from '@vibe-replay/integrations';
import { plainText, UserError } from '@vibe-replay/model';
import { LAUNCHER, withTilde } from './host.ts';
import { fail, print } from './terminal/terminal.ts';

type Words = Record<Exclude<Change['outcome'], 'manual'>, string>;

const CHANGED = { installed: 'installed in', repaired: 'repaired in', removed: 'removed from' };

/** A file that is refused costs only its own client. */
export function reportRefusal(error: unknown): void {
  if (!(error instanceof UserError)) throw error;
  fail(error.message);
}

/** Says what became of each, and returns those that did not fail. */
async function changeEach(
  integrations: Integration[],
  change: (integration: Integration) => Promise<Change>,
  words: Words,
): Promise<Integration[]> {
  const done: Integration[] = [];
  for (const integration of integrations) {
    try {
      const { outcome, advice, line, path = integration.path } = await change(integration);
      const told = outcome === 'manual' ? `nothing was changed. ${advice}` : `${words[outcome]} ${withTilde(path)}`;
      print(plainText(`${integration.name}: ${told}${line ? `\n  ${line}` : ''}`));
      done.push(integration);
    } catch (error) {
      reportRefusal(error);
    }
  }
  return done;
}

export function installEach(integrations: Integration[]): Promise<Integration[]> {
  refuseTemporary(LAUNCHER);
  const launcher = throughUpgrades(LAUNCHER, process.argv[1] ?? '');
  return changeEach(integrations, (each) => each.install(launcher), { ...CHANGED, unchanged: 'already installed in' });
}

export const uninstallEach = (integrations: Integration[]): Promise<Integration[]> =>
  changeEach(integrations, (each) => each.uninstall(), { ...CHANGED, unchanged: 'nothing to remove from' });

export const ofClient = (integrations: Integration[], client: string | undefined): Integration[] =>
  integrations.filter((each) => !client || each.client === client);
