import { inspect } from 'node:util';
import { Cancelled, messageOf, UsageError, UserError } from '@vibe-replay/model';
import { CommanderError } from 'commander';
import { program } from './program.ts';
import { EXIT, fail, say } from './terminal/terminal.ts';

// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    if (stream === process.stdout) fail(`Cannot write the output: ${error.message}`);
    process.exit(EXIT.failure);
  });
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error instanceof Cancelled) return EXIT.interrupted;
  if (process.env.VIBE_REPLAY_DEBUG) say(inspect(error));
  fail(
    error instanceof UserError
      ? error.message
      : `${messageOf(error)}\nThis is a fault in vibe-replay. Set VIBE_REPLAY_DEBUG=1 for details to report.`,
  );
  return error instanceof UsageError ? EXIT.usage : EXIT.failure;
}

/** Runs after the output, so that nobody waits for it, and after a failure too, such as naming a deleted session. */
async function forgetDeleted(): Promise<void> {
  const { host } = await import('./host.ts');
  const { outdatedNotes } = await import('@vibe-replay/discovery');
  if (outdatedNotes(host).length) await (await import('@vibe-replay/history')).forgetOutdated(host);
}

// The exit code is set, not forced, so that piped output drains.
const onError = (error: unknown): void => {
  process.exitCode = report(error);
};

program
  .parseAsync()
  .then(forgetDeleted, (error: unknown) => {
    onError(error);
    return error instanceof CommanderError ? undefined : forgetDeleted();
  })
  .catch(onError);
