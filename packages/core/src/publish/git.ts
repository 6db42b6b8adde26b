import { Cancelled, UserError, withoutCredentials } from '@vibe-replay/model';
import { causeOf, type Host, runGit } from '@vibe-replay/platform';

interface Extras {
  input?: string;
  env?: Record<string, string>;
}

interface Result {
  ok: boolean;
  output: string;
  /** What git said, fit to be shown. */
  complaint: string;
}

export function tryGit(host: Host, args: string[], { input = '', env }: Extras = {}): Result {
  const { status, signal, error, stdout, stderr } = runGit(host.cwd, args, { input, env: { ...host.env, ...env } });
  if (signal === 'SIGINT') throw new Cancelled();
  if (error && status === null) throw new UserError(`Cannot run git: ${causeOf(error)}. Publishing needs it on PATH.`);
  const lines = stderr.split('\n').filter((line) => line.trim() && !line.startsWith('hint:'));
  return { ok: status === 0, output: stdout.trimEnd(), complaint: withoutCredentials(lines.join('\n')) };
}

/** What git prints. `failure` heads the error if it fails. */
export function git(host: Host, args: string[], extras: Extras & { failure?: string } = {}): string {
  const { ok, output, complaint } = tryGit(host, args, extras);
  if (!ok) throw new UserError(`${extras.failure ?? 'Git failed, and nothing was published.'}\n${complaint}`);
  return output;
}
