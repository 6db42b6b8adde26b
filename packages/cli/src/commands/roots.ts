import type { Command } from 'commander';

/** These work on this machine's own files alone. */
const LOCAL = ['archive', 'hooks', 'install', 'uninstall', 'import', 'remove'];

function addRootOption(command: Command): void {
  if (LOCAL.includes(command.name())) return;
  command.option(
    '--root <[LABEL=]DIR>',
    "also search another machine's home, an archive or a folder of sessions or replays; can be repeated",
    (text, earlier: string[] = []) => [...earlier, text],
  );
  command.commands.forEach(addRootOption);
}

/** Call this last: it adds `--root` to every command that finds sessions. */
export function declareRoots(program: Command): void {
  addRootOption(program);
  program.hook('preAction', async (_, command) => {
    const { root } = command.optsWithGlobals();
    // host.ts reads the working folder as it loads, which fails in a hook whose folder is gone. So load it only for --root.
    if (root) (await import('../host.ts')).host.roots = root;
  });
}
