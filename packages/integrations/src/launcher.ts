import { baseName, commandText, type Fields, list, string, UserError } from '@vibe-replay/model';

/** Absolute paths: an editor's PATH is not the shell's, and the name on npm is another project's. */
export interface Launcher {
  node: string;
  script: string;
}

export function refuseTemporary({ script }: Launcher): void {
  if (/[\\/](?:_npx|pnpm(?:-cache)?[\\/]dlx|bunx-[^\\/]+)[\\/]/.test(script))
    throw new UserError(
      'This copy runs from the cache of npx or the like, which can be emptied at any time.\n' +
        'Install it first: in a clone, run "npm pack", then "npm install -g" with the file that it names.',
    );
}

const ifOurs = (node: string | null, script: string | null): Launcher | null =>
  node && script && baseName(script) === 'vibe-replay.cjs' ? { node, script } : null;

/** The launcher of a `{command, args}` entry, if it is ours. */
export const launcherInArgs = ({ command, args }: Fields): Launcher | null =>
  ifOurs(string(command), string(list(args)[0]));

const shellCall = ({ node, script }: Launcher): string => `${commandText([node, script])} hooks run`;

/** Silent and successful even once Node or the script is gone. */
export const shellCommand = (launcher: Launcher): string => `${shellCall(launcher)} >/dev/null 2>&1 || true`;

/** Git sends nothing to read, so a commit need not even wait for Node to start. */
export const backgroundCommand = (launcher: Launcher): string =>
  `(${shellCall(launcher)} </dev/null >/dev/null 2>&1 &)`;

/** PowerShell takes curly quotes for straight ones. */
const powerShellWord = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;

export const powerShellCommand = ({ node, script }: Launcher): string =>
  `& ${powerShellWord(node)} ${powerShellWord(script)} hooks run; exit 0`;

const DIALECTS = [
  {
    call: /^& '((?:[^']|'')+)' '((?:[^']|'')+)' hooks run\b/g,
    unquote: (word: string): string => word.replace(/(['‘’‚‛])\1/g, '$1'),
  },
  {
    call: /^[ \t]*\(?((?:[^\s'\\]|'[^']*'|\\')+) ((?:[^\s'\\]|'[^']*'|\\')+) hooks run\b/gm,
    unquote: (word: string): string => word.replace(/'([^']*)'|\\(')/g, '$1$2'),
  },
];

/** The launcher in a command or script that holds one of the commands above. */
export function launcherInCommand(command: string): Launcher | null {
  const found = DIALECTS.flatMap(({ call, unquote }) =>
    [...command.matchAll(call)].flatMap(([, node = '', script = '']) => ifOurs(unquote(node), unquote(script)) ?? []),
  );
  return found[0] ?? null;
}
