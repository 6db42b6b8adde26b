import { basename, dirname } from 'node:path';
import { fields, isoTime, type Session, SessionBuilder, type SessionEvent, string } from '@vibe-replay/model';
import { readSideJson } from '@vibe-replay/platform';
import { reportedUsd } from '../../../kit/events.ts';
import { attachAgents, markBrief } from '../../../kit/subagents.ts';
import { eventsOf, type Reading } from '../events.ts';
import { roundsOfMessages } from '../messages.ts';
import { isMessage, readArray, refuseIfAllLost } from '../records.ts';
import { costOf } from '../usage.ts';
import { sessionFilesOf, stemOf } from './locate.ts';

/** Unless it was renamed, a session's title is the start of its first prompt, and may end inside a secret. */
function ownTitle(title: string, events: SessionEvent[]): string {
  const plain = (text: string): string => text.replace(/\s+|(?:\.\.\.|…|\(fork\))(?= \(fork\)$|$)/g, '');
  return plain(events.find((event) => event.type === 'prompt')?.text ?? '').startsWith(plain(title)) ? '' : title;
}

export function readSession(main: string): Session {
  const builder = new SessionBuilder();
  const reading: Reading = { builder, cacheRule: () => true, ids: new Map(), costUsd: 0 };
  const files = sessionFilesOf(main);
  const manifest = readSideJson(files.manifest);
  const metadata = fields(manifest.metadata);
  const { header, records } = files.conversation
    ? readArray(files.conversation, isMessage, builder)
    : { header: {}, records: [{ role: 'user', content: manifest.prompt, ts: manifest.started_at }] };
  if (!files.conversation) builder.note('The session’s messages were not found, so only its first prompt is shown.');

  const isSubagent = /^(?:subagent|teammate)$/.test(string(fields(header).agent) ?? '');
  const recordedId = string(manifest.session_id ?? fields(header).sessionId) || basename(stemOf(main));
  // A sub-agent's file can carry the id of its lead, which names their folder.
  const hasLeadsId = isSubagent && recordedId === basename(dirname(main));
  const id = hasLeadsId ? `${recordedId}__${basename(stemOf(main))}` : recordedId;
  const project =
    string(manifest.cwd) ||
    string(manifest.workspace_root) ||
    (/Working Directory: (.+)/.exec(string(fields(header).system_prompt) ?? '')?.[1] ?? null);
  const wasTask = Boolean(metadata.migratedFromLegacyTask ?? metadata.legacyTask);
  const rounds = roundsOfMessages(records, id, { isSdk: true, isTask: wasTask });
  for (const round of rounds) round.model ??= string(manifest.model);
  const events = eventsOf(rounds, project, reading);
  if (isSubagent) markBrief(events);
  if (!files.conversation) builder.usageIsPartial = true;

  const threads = files.agents.map((file) => {
    const agentId = basename(stemOf(file));
    const messages = readArray(file, isMessage, builder).records;
    const agentRounds = roundsOfMessages(messages, `${id}:${agentId}`, { isSdk: true, isTask: false });
    return { agentId, callId: null, task: null, events: eventsOf(agentRounds, project, reading) };
  });
  attachAgents(events, threads, () => undefined, builder);

  const session = builder.finish(
    {
      id,
      source: 'cline',
      assistant: 'Cline',
      title: ownTitle(string(metadata.title) ?? '', events),
      project,
      branch: string(fields(metadata.git).branch),
      forkOf: string(fields(metadata.fork).forkedFromSessionId),
      reportedCostUsd: reportedUsd(reading.costUsd) ?? (costOf(metadata.totalCost) || null),
    },
    events,
  );
  // A task that was converted but never continued must not look newer than its folder, which holds more.
  session.startedAt ??= isoTime(wasTask ? Number(id) : manifest.started_at);
  session.updatedAt ??= (wasTask ? null : isoTime(fields(header).updated_at)) ?? session.startedAt;
  return refuseIfAllLost(session, main);
}
