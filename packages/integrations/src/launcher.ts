import { join } from 'node:path';
import { baseName, type Fields, list, posixCommand, powerShellString, string, UserError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { realPathOf } from './user-file.ts';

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

/** Where pnpm may have a link to a script: its own launcher goes through one if the script is in the shared store. */
function pnpmLinks(script: string, invoked: string): string[] {
  if (/[\\/]v\d+[\\/]links[\\/]/.test(script)) return baseName(invoked) === baseName(script) ? [invoked] : [];
  const [, above, inside] = /^(.*)[\\/]\.pnpm[\\/][^\\/]+[\\/]node_modules[\\/](.*)/.exec(script) ?? [];
  return above && inside ? [join(above, inside), join(above, 'node_modules', inside)] : [];
}

/** pnpm keeps each version in a folder of its own, even after an upgrade, and points a link at the current one. */
export function throughUpgrades({ node, script }: Launcher, invoked: string): Launcher {
  const link = pnpmLinks(script, invoked).find((path) => statOf(path) && realPathOf(path) === realPathOf(script));
  return { node, script: link ?? script };
}

const ifOurs = (node: string | null, script: string | null): Launcher | null =>
  node && script && baseName(script) === 'vibe-replay.cjs' ? { node, script } : null;

/** The launcher of a `{command, args}` entry, if it is ours. */
export const launcherInArgs = ({ command, args }: Fields): Launcher | null =>
  ifOurs(string(command), string(list(args)[0]));

const shellCall = ({ node, script }: Launcher): string => `${posixCommand([node, script])} hooks run`;

/** Silent and successful even once Node or the script is gone. */
export const shellCommand = (launcher: Launcher): string => `${shellCall(launcher)} >/dev/null 2>&1 || true`;

/** Git sends nothing to read, so a commit need not even wait for Node to start. */
export const backgroundCommand = (launcher: Launcher): string =>
  `(${shellCall(launcher)} </dev/null >/dev/null 2>&1 &)`;

/** What Git Bash, PowerShell or cmd would act on between double quotes. */
const EXPANDED = /[$`%!"“”„]|\\(?=\\)/g;

export const powerShellCommand = ({ node, script }: Launcher): string =>
  `& ${powerShellString(node, EXPANDED)} ${powerShellString(script, EXPANDED)} hooks run; exit 0`;

/** For a client that may hand it to Git Bash, PowerShell or cmd: all three read this alike. */
export const anyWindowsShellCommand = (launcher: Launcher): string =>
  `powershell.exe -NoProfile -NonInteractive -Command "${powerShellCommand(launcher)}"`;

const POWERSHELL_STRING = String.raw`\(?'((?:[^']|''|'\+\[char\]\d+\+')+)'\)?`;

const DIALECTS = [
  {
    call: new RegExp(`^(?:powershell\\.exe [^"]*")?& ${POWERSHELL_STRING} ${POWERSHELL_STRING} hooks run\\b`, 'g'),
    unquote: (word: string): string =>
      word.replace(
        /(['‘’‚‛])\1|'\+\[char\](\d+)\+'/g,
        (_, quote: string | undefined, code: string) => quote ?? String.fromCharCode(Number(code)),
      ),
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
