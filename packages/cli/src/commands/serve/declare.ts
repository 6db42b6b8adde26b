import { InvalidArgumentError, Option } from 'commander';
import { type Declaration, typedOptions } from '../options.ts';

function toPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}

const portOption = (): Option =>
  new Option('--port <N>', 'listen on this port, or 0 for any (default: 7345, or the next free one)').argParser(toPort);

/** `-d` takes the options of `serve`, and no others. */
function checkShortForm(program: Declaration): void {
  const { dashboard, port } = program.opts();
  const other = typedOptions(program).find(
    (option) => !['dashboard', 'port', 'open', 'root'].includes(option.attributeName()),
  );
  if (!dashboard && port !== undefined) program.error('error: --port goes with -d or "serve"');
  if (dashboard && (other || program.args.length)) program.error(`error: -d takes no ${other?.long ?? 'SESSION'}`);
}

export function declareServe(program: Declaration): void {
  program
    .option('-d, --dashboard', 'short for "serve"')
    .addOption(portOption().hideHelp())
    .hook('preAction', (_, command) => (command === program ? checkShortForm(program) : undefined));

  program
    .command('serve')
    .summary('browse, search and follow sessions in a dashboard')
    .description('browse, search and follow every session in a dashboard on this machine')
    .addOption(portOption())
    .option('--no-open', 'do not open it in a browser')
    .examples([
      ['-d', 'the same, for short'],
      ['serve --port 8080 --no-open', 'only print the address'],
    ])
    .action(async (options) => (await import('./serve.ts')).serve(options));
}
