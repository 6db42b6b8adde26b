import { dirname, join } from 'node:path';
import { type Settings, SOURCES } from '@vibe-replay/discovery';
import { type Host, isFile, readText, statOf } from '@vibe-replay/platform';
import type { Launcher } from './launcher.ts';

/** An assistant, or git. */
export interface Program {
  client: string;
  name: string;
  /** Whether it seems to be in use. */
  isPresent: boolean;
}

export interface Status {
  state: 'installed' | 'absent' | 'broken';
  /** What the entry runs. */
  node: string | null;
  script: string | null;
  problems: string[];
}

export interface Change {
  /** `manual`: the file is not ours to edit, and `advice` says what to do. */
  outcome: 'installed' | 'repaired' | 'removed' | 'unchanged' | 'manual';
  /** Set if another file than the integration's was changed. */
  path?: string;
  advice?: string;
  /** What the user is to add. */
  line?: string;
}

/** What to tell of an uninstall that also looked at `path`, where the entry may have been put earlier. */
export const eitherRemoval = (current: Change, earlier: Change | null, path: string): Change =>
  current.outcome === 'unchanged' && earlier?.outcome === 'removed' ? { ...earlier, path } : current;

/** Our entry in another program's file. */
export interface Integration extends Program {
  path: string;
  status(): Status;
  install(launcher: Launcher): Promise<Change>;
  uninstall(): Promise<Change>;
}

/** The status of the entries that were found. `faults` count only if there are any. */
export function statusOf(launchers: Launcher[], faults: string[] = []): Status {
  const [first] = launchers;
  if (!first) return { state: 'absent', node: null, script: null, problems: [] };
  const paths = new Set(launchers.flatMap(({ node, script }) => [node, script]));
  const gone = [...paths].filter((path) => /[\\/]/.test(path) && !isFile(path));
  const problems = [...gone.map((path) => `${path} is gone. Install again to repair the entry.`), ...faults];
  return { state: problems.length ? 'broken' : 'installed', ...first, problems };
}

/** The file beside the command names the build's other files by their hashes, so it tells one build from another. */
function buildOf(script: string): string | null {
  const main = join(dirname(script), 'main.cjs');
  return isFile(main) ? readText(main) : null;
}

/** An entry that runs another version than `running` counts as broken. */
export function statusFor(integration: Integration, running: Launcher): Status {
  const status = integration.status();
  const { script, problems } = status;
  if (!script || !statOf(script) || buildOf(script) === buildOf(running.script)) return status;
  const problem = `${script} is another version of vibe-replay. Install again to run this one.`;
  return { ...status, state: 'broken', problems: [...problems, problem] };
}

/** Their names, as in "A, B or C". */
export const anyOf = (integrations: Integration[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(integrations.map(({ name }) => name));

/** The assistants that vibe-replay can add itself to. */
export function assistantsWithSettings(host: Host): { assistant: Program; settings: Settings }[] {
  return SOURCES.flatMap((source) => {
    const settings = source.settings?.(host);
    if (!settings) return [];
    const isPresent = settings.signs.some((path) => statOf(path));
    return { assistant: { client: source.name, name: source.assistant, isPresent }, settings };
  });
}
