import { lstatSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { commandTextIn, string, whole } from '@vibe-replay/model';
import {
  entriesOf,
  filesBelow,
  findEarlyRecord,
  folderFromEnv,
  type Host,
  headOf,
  isFile,
  type OnUnreadable,
  pathsOf,
  readSideJson,
} from '@vibe-replay/platform';
import { isMessage } from './records.ts';

export const IDENTITY = { source: 'claude-code', assistant: 'Claude Code' };

export const claudeFolder = (host: Host): string =>
  folderFromEnv(host, 'CLAUDE_CONFIG_DIR') ?? pathsOf(host).join(host.home, '.claude');

export const projectsFolder = (host: Host): string => pathsOf(host).join(claudeFolder(host), 'projects');

/** After this many days without use, the client deletes a session or a plan. */
export const cleanupDays = (host: Host): number =>
  whole(readSideJson(join(claudeFolder(host), 'settings.json')).cleanupPeriodDays) ?? 30;

const LONGEST_SLUG = 200;

/** The client's name for a working directory's folder. It works on UTF-16 units, so an emoji gives two dashes. */
function slugOf(cwd: string): string {
  const slug = cwd.replace(/[^A-Za-z0-9]/g, '-');
  if (slug.length <= LONGEST_SLUG) return slug;
  const hash = cwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${slug.slice(0, LONGEST_SLUG)}-${Math.abs(hash).toString(36)}`;
}

/** Where the client looks for a session. */
export const transcriptPath = (host: Host, cwd: string, id: string): string =>
  pathsOf(host).join(projectsFolder(host), slugOf(cwd), `${id}.jsonl`);

export const resumeArguments = (id: string): string[] => ['claude', '--resume', id];

export const resumeCommand = (cwd: string, id: string): string => commandTextIn(cwd, resumeArguments(id));

/** Holds the session's sub-agents, oversized output and title. */
export const sessionFolderOf = (transcript: string): string => transcript.replace(/\.jsonl$/, '');

/** The folder of the Cowork session that holds a transcript, if one does. */
export const coworkFolderOf = (transcript: string): string | null =>
  /^(.*[\\/]local_[\w-]+)[\\/]\.claude[\\/]projects[\\/]/.exec(resolve(transcript))?.[1] ?? null;

export const isAgentFile = (path: string): boolean => /^agent-.*\.jsonl$/.test(basename(path));

/** The client names a sub-agent's file for its id. A renamed one still has that in its records. */
export function agentIdOf(path: string): string {
  const name = basename(path, '.jsonl');
  return /^agent-(.*)/.exec(name)?.[1] ?? string(findEarlyRecord(path, isMessage)?.agentId) ?? name;
}

export const metaFileOf = (agentFile: string): string => agentFile.replace(/\.jsonl$/, '.meta.json');

/** The client's own requests, filed as sub-agents. They cost tokens but are no part of the conversation. */
export const isSideRequest = (path: string): boolean => /^agent-a(?:compact|prompt_suggestion)-/.test(basename(path));

export const transcriptsIn = (folder: string, onUnreadable?: OnUnreadable): string[] =>
  entriesOf(folder, onUnreadable).filter((path) => path.endsWith('.jsonl') && isFile(path));

/** Clients from 2.1 keep sub-agents below the session, workflows several levels down. */
export const nestedAgentFiles = (sessionFolder: string): string[] =>
  filesBelow(join(sessionFolder, 'subagents')).filter(isAgentFile);

/** A sub-agent never changes session, and each session of a folder asks about all of them. */
const sessionsOfAgents = new Map<string, string | undefined>();

export function sessionOfAgent(path: string): string | undefined {
  if (!sessionsOfAgents.get(path) && isFile(path))
    sessionsOfAgents.set(path, /"sessionId": ?"([^"]+)"/.exec(headOf(path))?.[1]);
  return sessionsOfAgents.get(path);
}

/** Client 2.0 keeps every session's sub-agents beside the sessions. */
const flatAgentFiles = (folder: string, sessionId: string): string[] =>
  entriesOf(folder).filter((path) => isAgentFile(path) && sessionOfAgent(path) === sessionId);

/** The sub-agents in a project's folder that belong to none of these sessions. */
export function orphanAgentFiles(folder: string, sessionIds: Set<string>, parentOf = sessionOfAgent): string[] {
  return entriesOf(folder).flatMap((path) => {
    if (isAgentFile(path)) return sessionIds.has(parentOf(path) ?? '') ? [] : [path];
    return path.endsWith('.jsonl') || sessionIds.has(basename(path)) ? [] : nestedAgentFiles(path);
  });
}

/** Whole-file backups, beside `projects/`. */
export const backupFolderOf = (transcript: string): string =>
  join(dirname(dirname(dirname(transcript))), 'file-history', basename(transcript, '.jsonl'));

/** Reading takes no output or backup through a link, and a copy of one would be an ordinary file. */
const isOwnFile = (path: string): boolean =>
  isAgentFile(path) || !!lstatSync(path, { throwIfNoEntry: false })?.isFile();

/** A transcript with all its side files. */
export const filesOf = (transcript: string, sessionId: string): string[] => [
  transcript,
  ...(isAgentFile(transcript) ? [metaFileOf(transcript)].filter(isFile) : []),
  ...[sessionFolderOf(transcript), backupFolderOf(transcript)]
    .flatMap((folder) => filesBelow(folder))
    .filter(isOwnFile),
  ...flatAgentFiles(dirname(transcript), sessionId),
];

/** Each of a session's files, with its place once the transcript is at `target`. */
export function relocatedFiles(transcript: string, sessionId: string, target: string): [from: string, to: string][] {
  return filesOf(transcript, sessionId).map((path) => {
    if (path === transcript) return [path, target];
    const folderOf =
      [sessionFolderOf, backupFolderOf].find((each) => !relative(each(transcript), path).startsWith('..')) ?? dirname;
    return [path, join(folderOf(target), relative(folderOf(transcript), path))];
  });
}
