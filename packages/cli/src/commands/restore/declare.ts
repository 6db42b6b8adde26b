import { type Declaration, SESSION } from '../options.ts';

export function declareRestore(program: Declaration): void {
  program
    .command('restore')
    .description('print a file as it stood in a session, exactly and unmasked')
    .argument('<SESSION>', SESSION)
    .argument('<FILE>', 'its path, or enough of the end of it')
    .option('--step <N>', 'after this step, or 0 for before the session (default: the last edit)')
    .option('-o, --output <PATH>', 'write it here instead')
    .option('--force', 'replace a file that has other content, without asking')
    .option('-s, --session <ID>', 'one session of a file that holds several')
    .filters()
    .examples([
      ['restore latest src/cart.js', 'as the session left it'],
      ['restore d3e0 cart.js --step 20 -o cart.js', 'as it was after step 20, back on disk'],
    ])
    .action(async (session, file, options) => (await import('./restore.ts')).restore(session, file, options));
}
