import { basename } from 'node:path';
import type { Session } from '@vibe-replay/model';
import { causeOf } from '@vibe-replay/platform';
import { startReading } from '../../kit/log.ts';
import type { Progress } from '../../kit/source.ts';
import { type AgentThread, attachAgents } from '../../kit/subagents.ts';
import { agentFiles, idFromName, threadFiles, threadName } from './locate.ts';
import { IDENTITY } from './places.ts';
import { newReading, type Reading } from './reading.ts';
import { headerOf } from './records.ts';
import { Thread } from './thread.ts';

function readThread(main: string, reading: Reading, isNested: boolean): Thread {
  const header = headerOf(main);
  const thread = new Thread(header, header.id ?? idFromName(main), reading, isNested);
  thread.read(threadFiles(main));
  return thread;
}

function readAgent(path: string, reading: Reading): AgentThread[] {
  try {
    const { id, header, events } = readThread(path, reading, true);
    return header.agent?.isInternal ? [] : [{ agentId: id, callId: null, task: header.agent?.task ?? null, events }];
  } catch (error) {
    reading.builder.usageIsPartial = true;
    reading.builder.warn(`The sub-agent in ${basename(path)} could not be read: ${causeOf(error)}`);
    return [];
  }
}

export function readSession(main: string, progress: Progress, agents = agentFiles(main)): Session {
  const reading = newReading(progress);
  const { builder } = reading;
  startReading(progress, [main, ...agents].flatMap(threadFiles));
  const { id, header, events, title: ownTitle, project, time } = readThread(main, reading, false);
  const threads = agents.flatMap((path) => readAgent(path, reading));
  attachAgents(events, threads, (call) => reading.agentIds.get(call.id), builder);

  if (header.continuesAt && header.forkOf) builder.note(`The turns before this fork are in session ${header.forkOf}.`);
  else if (header.continuesAt && threadFiles(main).length === 1) {
    builder.usageIsPartial = true;
    builder.note('This file continues an earlier one, which was not found.');
  }
  if (header.agent?.parent) builder.note(`This is a sub-agent of session ${header.agent.parent}, which is not shown.`);
  const { remote, branch, forkOf } = header;
  const title = threadName(main) || ownTitle;
  const session = builder.finish({ id, ...IDENTITY, title, project, remote, branch, forkOf }, events);
  if (header.startCommit) session.startCommit = header.startCommit;
  return { ...session, startedAt: session.startedAt ?? header.time, updatedAt: time ?? header.time };
}
