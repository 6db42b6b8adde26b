import { UserError } from '@vibe-replay/model';
import { decode, type Host, statOf } from '@vibe-replay/platform';
import { findHookPlace, type HookPlace } from './git-repository.ts';
import { type Change, eitherRemoval, type Integration, statusOf } from './integration.ts';
import { backgroundCommand, type Launcher, launcherInCommand } from './launcher.ts';
import { realPathOf, UserFile } from './user-file.ts';

export { NoRepository } from './git-repository.ts';

const BEGIN = '# >>> vibe-replay: refreshes its index and archive; "vibe-replay hooks uninstall" removes this';
const END = '# <<< vibe-replay';
/** With the line break that was added for it: the one before, unless it starts the file. */
const BLOCK = /(?<!.)# >>> vibe-replay\b.*?^# <<< vibe-replay$\n?|\n# >>> vibe-replay\b.*?^# <<< vibe-replay$/gms;
const SHELL = /^#!.*[/ ](?:ba|da|a|k|z)?sh(?:[ \t][^\r\n]*)?(?=\n|$)/;
/** Tells a file that we made from one that the user left empty, wherever the repository moves. */
const NEW_SCRIPT = '#!/bin/sh\n# Made by "vibe-replay hooks install".\n';

/** One character for each byte, so that a script in any encoding is written back as it was. */
const scriptOf = (file: UserFile): string => file.bytes?.toString('latin1') ?? NEW_SCRIPT;

const launcherIn = ({ bytes }: UserFile): Launcher | null => bytes && launcherInCommand(decode(bytes));

function withoutBlock(file: UserFile): string {
  const rest = scriptOf(file).replace(BLOCK, '');
  if (/^# (?:>>>|<<<) vibe-replay\b/m.test(rest))
    throw new UserError(`${file.path} is left as it is: it has half of our marked block.\nRemove those lines by hand.`);
  return rest;
}

/** The block goes first, ahead of any `exit` or `exec`. Null if this is no shell script. */
function withBlock(script: string, line: string): string | null {
  const block = Buffer.from([BEGIN, line, END].join('\n')).toString('latin1');
  const shebang = SHELL.exec(script)?.[0];
  if (shebang) return `${shebang}\n${block}${script.slice(shebang.length)}`;
  // Git gives a text file with no #! line to the shell.
  return script.startsWith('#!') || script.includes('\0') ? null : `${block}\n${script}`;
}

const isIgnoredByGit = (path: string, host: Host): boolean =>
  host.platform !== 'win32' && ((statOf(path)?.mode ?? 0o100) & 0o111) === 0;

function install({ path, reserved }: HookPlace, launcher: Launcher, host: Host): Change {
  const [file, line] = [new UserFile(path), backgroundCommand(launcher)];
  const known = launcherIn(file);
  const byHand = (reason: string, action = `Add this line to ${path}, ahead of any exit or exec`): Change => {
    if (known?.node === launcher.node && known.script === launcher.script) return { outcome: 'unchanged' };
    return {
      outcome: 'manual',
      advice: `${reason}. ${known ? `Replace our line in ${path} with this` : action}:`,
      line,
    };
  };
  if (reserved) return byHand(reserved);
  const rest = withoutBlock(file);
  if (known && rest === scriptOf(file)) return byHand('The hook has a line that was added by hand');
  const script = withBlock(rest, line);
  if (script === null) return byHand('The hook is not a shell script', `Have ${path} run this shell command`);
  if (isIgnoredByGit(path, host))
    throw new UserError(
      `${path} is left as it is: it is not executable, so git ignores it.\nMake it executable, or move it away.`,
    );
  if (script === scriptOf(file)) return { outcome: 'unchanged' };
  file.replace(Buffer.from(script, 'latin1'), 0o755);
  return { outcome: known ? 'repaired' : 'installed' };
}

function uninstall(path: string, reserved: string | null): Change {
  const file = new UserFile(path);
  const rest = withoutBlock(file);
  if (reserved || rest === scriptOf(file))
    return launcherIn(file)
      ? { outcome: 'manual', advice: `Remove vibe-replay's line from ${path}.` }
      : { outcome: 'unchanged' };
  file.replace(rest === NEW_SCRIPT ? null : Buffer.from(rest, 'latin1'));
  return { outcome: 'removed' };
}

/** The post-commit hook of the repository that a folder is in. */
export function gitHook(folder: string, host: Host): Integration {
  const place = findHookPlace(folder, host);
  const { path, reserved, fault, defaultPath } = place;
  return {
    client: 'git',
    name: 'Git',
    path,
    isPresent: true,
    status() {
      // Husky's own script hands the user's to the shell, whatever its mode.
      const isIgnored = !place.isHusky && isIgnoredByGit(path, host);
      const faults = [fault ?? [], isIgnored ? 'It is not executable, so git ignores it.' : []].flat();
      return statusOf([launcherIn(new UserFile(path)) ?? []].flat(), faults);
    },
    install: async (launcher) => install(place, launcher, host),
    async uninstall() {
      // core.hooksPath may have been set since the hook was installed.
      const hasMoved = path !== defaultPath && realPathOf(defaultPath) === defaultPath;
      const earlier = hasMoved ? uninstall(defaultPath, null) : null;
      return eitherRemoval(uninstall(path, reserved), earlier, defaultPath);
    },
  };
}
