import { basename, dirname, resolve } from 'node:path';
import { flatten, plural, type Session, SessionBuilder, type SessionEvent, string } from '@vibe-replay/model';
import { causeOf, findEarlyRecord, readSideJson, refuseOversized, statOf } from '@vibe-replay/platform';
import type { Progress } from '../../kit/source.ts';
import { type AgentThread, asDelegated, attachAgents } from '../../kit/subagents.ts';
import { Neighbours, titleByLeaf } from './header.ts';
import { agentIdOf, IDENTITY, isSideRequest, metaFileOf, nestedAgentFiles, sessionFolderOf } from './locate.ts';
import { isMessage } from './records.ts';
import { userTextsOf, WARMUP } from './said/user-text.ts';
import { FileContents } from './tools/file-contents.ts';
import { type Reading, readTranscript } from './transcript.ts';
import { Messages } from './usage.ts';

export function isWarmup(path: string): boolean {
  const first = findEarlyRecord(path, isMessage);
  const said = first && userTextsOf(first)[0];
  return said?.is === 'prompt' && said.text === WARMUP;
}

function readAgent(path: string, reading: Reading): AgentThread[] {
  try {
    refuseOversized(path);
    if (isWarmup(path)) return [];
    const agentId = agentIdOf(path);
    const meta = readSideJson(metaFileOf(path));
    const { events } = readTranscript(path, reading);
    if (isSideRequest(path)) return [];
    return [{ agentId, callId: string(meta.toolUseId), task: string(meta.description ?? meta.agentType), events }];
  } catch (error) {
    reading.builder.usageIsPartial = true;
    reading.builder.warn(`The sub-agent in ${basename(path)} could not be read: ${causeOf(error)}.`);
    return [];
  }
}

const ranWorkflow = (events: SessionEvent[]): boolean =>
  flatten(events).some((event) => event.type === 'tool' && event.name === 'Workflow' && event.outcome === 'ok');

/** `agents` are the files of its sub-agents, where those are not in the client's own places. */
export function readSession(
  path: string,
  progress: Progress,
  agents?: string[],
  neighbours = new Neighbours(dirname(path)),
): Session {
  refuseOversized(path);
  const builder = new SessionBuilder();
  const sessionFolder = sessionFolderOf(path);
  const nested = agents ?? nestedAgentFiles(sessionFolder);
  const reading: Reading = {
    builder,
    progress,
    transcript: path,
    sessionFolder,
    seen: new Map(),
    agentIds: new Map(),
    agentsWithFiles: new Set(nested.map(agentIdOf)),
    taskSubjects: new Map(),
    files: new FileContents(builder.contents, resolve(path)),
    messages: new Messages(),
    unknownTypes: new Map(),
  };
  progress.start(
    'Reading',
    [path, ...nested].reduce((bytes, file) => bytes + (statOf(file)?.size ?? 0), 0),
  );
  const { header, events, sidechains, inlineAgents } = readTranscript(path, reading);
  const title = header.title ?? titleByLeaf([...neighbours.titles(), ...header.leafTitles], reading.seen.keys());

  // A sub-agent's file, given by itself, is the whole conversation.
  const alone = events.length === 0 && sidechains.length > 0;
  const main: SessionEvent[] = alone ? asDelegated(sidechains.flat()) : events;
  const threads = alone
    ? []
    : [
        ...sidechains.map((events) => ({ agentId: null, callId: null, task: null, events })),
        ...[...nested, ...(agents ? [] : neighbours.agentFiles(header.id))].flatMap((file) => readAgent(file, reading)),
      ];
  const partial = inlineAgents.filter((inline) => !threads.some(({ agentId }) => agentId === inline.agentId));
  if (partial.length) {
    builder.usageIsPartial = true;
    builder.note(`Of ${plural(partial.length, 'sub-agent')}, only the calls were found, and not all the tokens.`);
  }
  attachAgents(main, [...threads, ...partial], (call) => reading.agentIds.get(call.id), builder);
  reading.messages.addUsageTo(builder);
  if (ranWorkflow(main) && !main.some(({ type }) => type === 'subagent')) {
    builder.usageIsPartial = true;
    builder.note('The steps and tokens of a workflow’s agents were not found.');
  }
  if (header.continuedIn) builder.note(`The conversation goes on in session ${header.continuedIn}.`);

  if (reading.unknownTypes.size) {
    const count = [...reading.unknownTypes.values()].reduce((a, b) => a + b);
    const types = [...reading.unknownTypes.keys()].slice(0, 10).join(', ');
    builder.note(`Skipped ${plural(count, 'record')} of unknown type: ${types}.`);
  }
  const { id, cwd, branch, forkOf, reportedCostUsd } = header;
  return builder.finish({ id, ...IDENTITY, title: title ?? '', project: cwd, branch, forkOf, reportedCostUsd }, main);
}
