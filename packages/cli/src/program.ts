import { version } from '../../../package.json';
import { declareArchive } from './commands/archive/declare.ts';
import { declareDoctor } from './commands/doctor/declare.ts';
import { declareExport } from './commands/export/declare.ts';
import { declareHistory } from './commands/history/declare.ts';
import { declareHooks } from './commands/hooks/declare.ts';
import { declareLinks } from './commands/link/declare.ts';
import { declareMcp } from './commands/mcp/declare.ts';
import { declareMigrate } from './commands/migrate/declare.ts';
import { Declaration, typedOptions } from './commands/options.ts';
import { declareOverview } from './commands/overview.ts';
import { declarePublish } from './commands/publish/declare.ts';
import { declareReplay } from './commands/replay/declare.ts';
import { declareRestore } from './commands/restore/declare.ts';
import { declareReview } from './commands/review/declare.ts';
import { declareRoots } from './commands/roots.ts';
import { declareScan } from './commands/scan/declare.ts';
import { declareServe } from './commands/serve/declare.ts';

export const program = new Declaration('vibe-replay')
  .description('Replay, search and continue your AI coding sessions.')
  .usage('[options] [SESSION]\n       vibe-replay COMMAND [options]')
  .version(version, '-v, --version', 'print the version')
  .helpOption('-h, --help', 'show this help')
  .helpCommand('help [COMMAND]', 'show the help of a command')
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride()
  .hook('preSubcommand', (main, command) => {
    const [early] = typedOptions(main);
    if (early) main.error(`error: put ${early.long} after the command "${command.name()}"`);
  });

// A command's declare.ts imports its action only when it runs, so that --help loads none of them.
declareReplay(program);
declareReview(program);
declareHistory(program);
declareLinks(program);
declareServe(program);
declareExport(program);
declareMigrate(program);
declareScan(program);
declarePublish(program);
declareRestore(program);
declareArchive(program);
declareHooks(program);
declareMcp(program);
declareDoctor(program);
declareRoots(program);
declareOverview(program);
