import { dirname, resolve } from 'node:path';
import { list, string, UserError } from '@vibe-replay/model';
import { expandHome, type Host, ownFiles, readSideJson, statOf } from '@vibe-replay/platform';

/** A folder of another machine or person. */
export interface Root {
  /** Null where it was given none. */
  label: string | null;
  path: string;
  /** How to name it again in a command. Null for one in the config file, which every command has. */
  flag: string | null;
}

function parseRoot(text: string, base: string, host: Host): Omit<Root, 'flag'> {
  // A folder's own name can hold an equals sign.
  const [, label = null, folder = text] = (!statOf(resolve(base, text)) && /^([^=\\/]+)=(.*)$/.exec(text)) || [];
  return {
    label,
    path: resolve(base, expandHome(folder, host)),
  };
}

/** The config is read unchecked, since every listing needs this and the checker is slow to load. */
export function rootsOf(host: Host): Root[] {
  const { config } = ownFiles(host);
  const given = (host.roots ?? []).map((text) => {
    const { label, path } = parseRoot(text, host.cwd, host);
    if (!statOf(path)?.isDirectory() || /(?:^|=)$/.test(text))
      throw new UserError(
        `There is no folder ${path}. Give --root a home, an archive or a folder of sessions or replays.`,
      );
    return { label, path, flag: label ? `${label}=${path}` : path };
  });
  const configured = list(readSideJson(config).roots).flatMap((text) => string(text) ?? []);
  return [...given, ...configured.map((text) => ({ ...parseRoot(text, dirname(config), host), flag: null }))];
}
