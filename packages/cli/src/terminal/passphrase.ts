import { isCancel, password } from '@clack/prompts';
import { Cancelled, terminalText, UsageError, UserError } from '@vibe-replay/model';
import { clearProgress, isInteractive } from './terminal.ts';

const VARIABLE = 'VIBE_REPLAY_PASSPHRASE';
/** Whoever has the file can guess offline, without limit. */
const SHORTEST = 8;

async function ask(message: string, refusal: string): Promise<string> {
  if (!isInteractive()) throw new UsageError(`${refusal} Set ${VARIABLE}, or run this in a terminal.`);
  clearProgress();
  const answer = await password({ message: terminalText(message), output: process.stderr });
  if (isCancel(answer)) throw new Cancelled();
  return answer ?? '';
}

const typed = new Map<string, string>();

/** Asks once for each file, so that a replay made from it is locked with the passphrase that opened it. */
export async function passphraseToOpen(path: string): Promise<string> {
  const known = process.env[VARIABLE] || typed.get(path);
  const passphrase = known ?? (await ask(`Passphrase of ${path}`, `${path} is encrypted.`));
  typed.set(path, passphrase);
  return passphrase;
}

/** A typed passphrase is asked for twice, since nothing can recover a mistyped one. */
export async function passphraseToLock(): Promise<string> {
  const refusal = '--encrypt needs a passphrase.';
  const given = process.env[VARIABLE];
  const passphrase = given || (await ask('Choose a passphrase', refusal));
  if (passphrase.length < SHORTEST) throw new UserError(`A passphrase needs at least ${SHORTEST} characters.`);
  if (!given && passphrase !== (await ask('Type it again', refusal)))
    throw new UserError('The two passphrases differ.');
  return passphrase;
}
