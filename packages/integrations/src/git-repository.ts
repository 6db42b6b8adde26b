import { basename, dirname, join, resolve } from 'node:path';
import { isInside, UserError } from '@vibe-replay/model';
import { askGit, causeOf, type Host, isFolder, statOf } from '@vibe-replay/platform';
import { realPathOf } from './user-file.ts';

export class NoRepository extends UserError {}

export interface HookPlace {
  /** The user's post-commit hook. */
  path: string;
  /** Why that file is not ours to edit. */
  reserved: string | null;
  isHusky: boolean;
  /** Why git would not get to it. */
  fault: string | null;
  /** Where the hook is without `core.hooksPath`. */
  defaultPath: string;
}

function git(args: string[], folder: string, host: Host): { output: string | null; complaint: string } {
  const { status, error, stdout, stderr } = askGit(host, folder, args);
  if (error) throw new NoRepository(`Cannot run git: ${causeOf(error)}. Its hook needs it on PATH.`);
  return { output: status === 0 ? stdout.replace(/\n$/, '') : null, complaint: stderr.split('\n')[0] ?? '' };
}

/** Husky 9 points git at a generated `_` inside the user's folder, and earlier versions at that folder itself. */
function huskyFolder(hooks: string): string | null {
  if (basename(hooks) === '.husky') return hooks;
  const isGenerated = basename(hooks) === '_' && (basename(dirname(hooks)) === '.husky' || statOf(join(hooks, 'h')));
  return isGenerated ? dirname(hooks) : null;
}

export function findHookPlace(folder: string, host: Host): HookPlace {
  if (!isFolder(folder)) throw new NoRepository(`${folder} is not a folder. Give --repo a repository.`);
  const pathFrom = (...args: string[]): string => {
    const { output, complaint } = git(['rev-parse', ...args], folder, host);
    if (output !== null) return resolve(realPathOf(folder), output);
    if (/not a git repository/.test(complaint))
      throw new NoRepository(`${folder} is not in a git repository. Run this inside one, or name one with --repo.`);
    throw new UserError(`Git cannot use ${folder}.\n${complaint}`);
  };
  const [common, hooks] = [pathFrom('--git-common-dir'), pathFrom('--git-path', 'hooks')];
  const husky = huskyFolder(hooks);
  const path = join(husky ?? hooks, 'post-commit');
  const defaultPath = join(common, 'hooks', 'post-commit');
  const place = { path, defaultPath, reserved: null, isHusky: !!husky, fault: null };
  if (husky) {
    const fault = statOf(join(hooks, 'post-commit')) ? null : 'Husky is not set up in this checkout. Run its install.';
    return { ...place, fault, reserved: 'Husky runs the hooks here, from files that are meant to be committed' };
  }
  if (statOf(hooks)?.isDirectory() === false)
    throw new NoRepository(`Git's hooks are turned off: ${hooks} is not a folder. Change core.hooksPath first.`);
  const realFolder = dirname(realPathOf(path));
  if (isInside(realFolder, realPathOf(common))) return place;
  if (/^(?:global|system)\t/.test(git(['config', '--show-scope', 'core.hooksPath'], folder, host).output ?? ''))
    return { ...place, reserved: 'core.hooksPath is set for every repository' };
  return git(['ls-files'], realFolder, host).output ? { ...place, reserved: `Git tracks ${realFolder}` } : place;
}
