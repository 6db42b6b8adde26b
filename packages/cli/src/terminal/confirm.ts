import { createInterface } from 'node:readline';
import { Cancelled, terminalText, UsageError } from '@vibe-replay/model';
import { isInteractive, say } from './terminal.ts';

/** Asks in a terminal. Elsewhere it takes a piped answer, and with none fails with `unanswered`. */
export async function agrees(message: string, unanswered: string): Promise<boolean> {
  if (isInteractive()) {
    const { confirm, isCancel } = await import('@clack/prompts');
    const answer = await confirm({ message: terminalText(message), initialValue: false, output: process.stderr });
    if (isCancel(answer)) throw new Cancelled();
    return answer;
  }
  say(`${message} [y/N]`);
  const lines = createInterface({ input: process.stdin });
  for await (const line of lines) {
    process.stdin.destroy();
    return /^\s*y(?:es)?\s*$/i.test(line);
  }
  throw new UsageError(unanswered);
}
