import type { Declaration } from '../options.ts';

export function declareDoctor(program: Declaration): void {
  program
    .command('doctor')
    .description('show every place searched, what was found, and what was skipped')
    .option('--json', 'print the report as JSON')
    .action(async (options) => (await import('./doctor.ts')).doctor(options));
}
