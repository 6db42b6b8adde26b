import { basename, dirname, join } from 'node:path';
import {
  type Fields,
  fields,
  isoTime,
  notice,
  parseJson,
  records,
  type Session,
  SessionBuilder,
  type SessionEvent,
  string,
  whole,
} from '@vibe-replay/model';
import { readSideJson } from '@vibe-replay/platform';
import { reportedUsd } from '../../kit/events.ts';
import { attachAgents, markBrief } from '../../kit/subagents.ts';
import { eventsOf, type Reading } from './events.ts';
import { METADATA_FILE, type Product, projectIn, taskFilesOf } from './locate.ts';
import { mergeRounds } from './merge.ts';
import { roundsOfMessages } from './messages.ts';
import { isMessage, isUiRecord, readArray, refuseIfAllLost } from './records.ts';
import { isCall, type Round } from './steps.ts';
import { projectOfSummary, subtasksOf, summaryOf } from './summary.ts';
import { kindOf, pathsIn } from './tools/tools.ts';
import { roundsOfUi } from './ui-records.ts';
import { clineCacheRule, rooCacheRule } from './usage.ts';

interface Task {
  id: string;
  project: string | null;
  summary: Fields;
  events: SessionEvent[];
}

/** A task is named by its folder. A copy without that folder is named by its start, as Cline names tasks. */
function idOf(main: string, folder: string | null, summary: Fields, first: Fields | undefined): string {
  const name = basename(folder ?? '');
  if (folder && (basename(dirname(folder)) === 'tasks' || /^(?:\d{13}|[\da-f-]{36})$/.test(name))) return name;
  return string(summary.id) || String(whole(first?.ts) ?? basename(main, '.json'));
}

function projectOf(shown: Fields[], sent: Fields[]): string | null {
  const request = shown.find(({ say }) => say === 'api_req_started');
  const texts = [
    ...sent.flatMap(({ role, content }) =>
      role === 'user' ? [content, ...records(content).map(({ text }) => text)] : [],
    ),
    fields(parseJson(string(request?.text))).request,
  ];
  return texts.reduce<string | null>((found, text) => found ?? projectIn(string(text) ?? ''), null);
}

/** Cline's metadata says which model was in use from when, and when each file was saved. */
function applyMetadata(rounds: Round[], metadata: Fields): void {
  const models = records(metadata.model_usage);
  const saves = records(metadata.files_in_context).filter(({ record_source }) => record_source === 'cline_edited');
  rounds.slice(1).forEach((round, index) => {
    const isBeforeNext = (time: unknown): boolean => (isoTime(time) ?? '') < (rounds[index + 2]?.time ?? 'Z');
    const used = models.findLast(({ ts }) => (isoTime(ts) ?? '') <= (round.time ?? '')) ?? models[0];
    round.model ??= string(used?.model_id);
    round.provider ??= string(used?.model_provider_id);
    for (const call of round.steps.filter(isCall)) {
      if (call.result || kindOf(call.name) !== 'edit') continue;
      const isSaved = ({ path, cline_edit_date: saved }: Fields): boolean =>
        path === pathsIn(call.input)[0] && (isoTime(saved) ?? '') >= (round.time ?? 'Z') && isBeforeNext(saved);
      if (saves.some(isSaved)) call.result = { text: '', outcome: 'ok' };
    }
  });
}

function readTask(main: string, reading: Reading): Task {
  const { builder } = reading;
  const { folder, ui, api } = taskFilesOf(main);
  const shown = ui ? readArray(ui, isUiRecord, builder).records : [];
  const sent = api ? readArray(api, isMessage, builder).records : [];
  const summary = summaryOf(main);
  const id = idOf(main, folder, summary, shown[0] ?? sent[0]);
  const project = projectOfSummary(summary) ?? projectOf(shown, sent);
  const rounds = mergeRounds(roundsOfUi(shown, id), roundsOfMessages(sent, id, { isTask: true, isSdk: false }));
  applyMetadata(rounds, folder ? readSideJson(join(folder, METADATA_FILE)) : {});

  if (!sent.length) builder.note('The task’s API file was not read, so some replies and results may be missing.');
  if (!shown.length) {
    builder.note('The task’s UI file was not read, so some answers and requests may be missing.');
    const counts = { ...summary, cost: summary.totalCost };
    if (rounds.some(({ requests }) => requests.length)) builder.usageIsPartial = true;
    else rounds.at(-1)?.requests.push({ id: `${id}:total`, time: isoTime(summary.ts), counts, isSum: true });
  }
  return { id, project, summary, events: eventsOf(rounds, project, reading) };
}

/** A subtask's first prompt comes from its parent task. Later ones were typed by the user. */
function subtaskEvents({ events }: Task): SessionEvent[] {
  return events.map((event, index) =>
    index > 0 && event.type === 'prompt'
      ? notice(event.id, event.time, 'info', 'The user wrote to the subtask', event.text)
      : event,
  );
}

export function readSession(main: string, source: Product, assistant: string): Session {
  const builder = new SessionBuilder();
  const cacheRule = source === 'cline' ? clineCacheRule : rooCacheRule;
  const reading = { builder, cacheRule, ids: new Map(), costUsd: 0 };
  const { id, project, summary, events } = readTask(main, reading);
  if (summary.parentTaskId) markBrief(events);
  const threads = subtasksOf(main)
    .map((subtask) => readTask(subtask, reading))
    .map((task) => ({ agentId: task.id, callId: null, task: string(task.summary.mode), events: subtaskEvents(task) }));
  // Cline keeps no steps of its sub-agents, only the sum of their requests.
  if (source !== 'cline')
    attachAgents(events, threads, ({ output }) => /^Subtask ([\w-]+) completed/.exec(output ?? '')?.[1], builder);
  const session = builder.finish(
    { id, source, assistant, title: '', project, reportedCostUsd: reportedUsd(reading.costUsd) },
    events,
  );
  session.startedAt ??= /^\d{13}$/.test(id) ? isoTime(Number(id)) : null;
  session.updatedAt ??= isoTime(summary.ts) ?? session.startedAt;
  return refuseIfAllLost(session, main);
}
