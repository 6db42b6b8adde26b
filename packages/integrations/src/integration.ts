import { statOf } from '@vibe-replay/discovery';
import type { Launcher } from './launcher.ts';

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

/** Our entry in another program's file. */
export interface Integration {
  client: string;
  name: string;
  path: string;
  /** Whether that program seems to be in use. */
  isPresent: boolean;
  status(): Status;
  install(launcher: Launcher): Promise<Change>;
  uninstall(): Promise<Change>;
}

/** The status of the entries that were found. `faults` count only if there are any. */
export function statusOf(launchers: Launcher[], faults: string[] = []): Status {
  const [first] = launchers;
  if (!first) return { state: 'absent', node: null, script: null, problems: [] };
  const paths = new Set(launchers.flatMap(({ node, script }) => [node, script]));
  const gone = [...paths].filter((path) => /[\\/]/.test(path) && !statOf(path)?.isFile());
  const problems = [...gone.map((path) => `${path} is gone. Install again to repair the entry.`), ...faults];
  return { state: problems.length ? 'broken' : 'installed', ...first, problems };
}
