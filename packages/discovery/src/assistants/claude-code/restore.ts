import { basename, dirname, join } from 'node:path';
import { string, UserError } from '@vibe-replay/model';
import { entriesOf, type Host, readRecords, statOf } from '@vibe-replay/platform';
import type { Restorer } from '../../kit/abilities.ts';
import { isAgentFile, projectsFolder, relocatedFiles, resumeCommand, transcriptPath } from './locate.ts';

/** The working directory after which the transcript's folder is named. A session can have been in several. */
function recordedCwd(transcript: string, host: Host): string | null {
  let first: string | null = null;
  for (const { record } of readRecords(transcript, { isRecord: (record) => 'type' in record })) {
    const cwd = string(record?.cwd ?? record?.relocatedCwd);
    if (cwd && basename(dirname(transcriptPath(host, cwd, ''))) === basename(dirname(transcript))) return cwd;
    first ??= cwd;
  }
  return first;
}

function placeFor(id: string, project: string | null, transcript: string, host: Host): { cwd: string; path: string } {
  const recorded = recordedCwd(transcript, host);
  // A worktree may have been removed while its repository is still there.
  const here = [recorded, project].find((folder) => folder && statOf(folder)?.isDirectory());
  const cwd = here ?? recorded ?? host.cwd;
  const inFolder = (folder: string): string => join(folder, `${id}.jsonl`);

  const existing = entriesOf(projectsFolder(host)).map(inFolder).find(statOf);
  if (existing) return { cwd, path: existing };
  // Where its working directory is gone, the transcript goes back into a folder of its old name.
  const wasInProjects = basename(dirname(dirname(transcript))) === 'projects';
  if (!here && recorded && wasInProjects)
    return { cwd, path: inFolder(join(projectsFolder(host), basename(dirname(transcript)))) };
  return { cwd, path: transcriptPath(host, cwd, id) };
}

export const restorer: Restorer = {
  checkId(id) {
    if (!/^\w[\w.-]*$/.test(id)) throw new UserError(`Claude Code cannot resume a session whose id is "${id}".`);
  },

  destinationOf({ id, project }, transcript, host, chosen) {
    if (isAgentFile(transcript)) throw new UserError('Claude Code cannot resume a sub-agent without its parent.');
    const { cwd, path } = chosen
      ? { cwd: chosen, path: transcriptPath(host, chosen, id) }
      : placeFor(id, project, transcript, host);
    return { cwd, path, files: relocatedFiles(transcript, id, path), command: resumeCommand(cwd, id) };
  },
};
