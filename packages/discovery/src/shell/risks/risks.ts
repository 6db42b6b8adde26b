import type { RiskAction } from '@vibe-replay/model';
import { anyOf } from '../arguments.ts';
import { type Program, programName } from '../parse/program.ts';
import { dataRisks } from './data.ts';
import { deployRisks } from './deploys.ts';
import { gitRisks } from './git.ts';
import { packageRisks } from './packages.ts';
import { removalRisks } from './removals.ts';
import { hasArgument, type Risk } from './risk.ts';

const ONLY_SHOWS = /^(?:--help|help|--dry-?run(?:=(?!none|false).*)?|--what-?if|-whatif(?::\$true)?|--pretend)$/i;
/** These also start a program that the project installed, as in `pnpm prisma` and `php artisan`. */
const STARTER = anyOf('pnpm yarn bun php python[\\d.]* py');

function risksIn(program: Program, project: string | null): Risk[] {
  if (program.name === 'git') return gitRisks(program, project);
  const own = [removalRisks, dataRisks, deployRisks, packageRisks].flatMap((find) => find(program, project));
  const [first, ...args] = program.args;
  if (own.length || !first || !STARTER.test(program.name)) return own;
  const started = { ...program, name: programName(first.value), args };
  return [...dataRisks(started), ...deployRisks(started)];
}

/** What a reviewer would want to know of a program, should it succeed. A dry run has nothing. */
export function risksOf(program: Program, project: string | null): RiskAction[] {
  if (hasArgument(program, ONLY_SHOWS)) return [];
  return risksIn(program, project).map((risk) => ({
    ...risk,
    ...(program.decides && { sharesStatus: true }),
    ...(program.conditional && { conditional: true }),
  }));
}
