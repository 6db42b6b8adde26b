import { type SessionBuilder, type SessionEvent, type ToolCall, type ToolOf, wentWrong } from '@vibe-replay/model';
import { resolveIn } from '../../kit/places.ts';
import { withoutLineNumbers } from '../../kit/tool-output.ts';
import { type Call, isCall, type Round } from './steps.ts';
import { editsOf } from './tools/edits.ts';
import { FileStates } from './tools/file-states.ts';
import { judged } from './tools/results.ts';
import { pathsIn, toolDetail } from './tools/tools.ts';
import { type CacheRule, costOf, usageOf } from './usage.ts';

/** What the threads of one session share. */
export interface Reading {
  builder: SessionBuilder;
  cacheRule: CacheRule;
  /** How often each id was used. Some providers number their calls afresh in every answer. */
  ids: Map<string, number>;
  costUsd: number;
}

/** What the clients put around the numbered lines of one file. */
const READ_OPENING = /^(?:File: .*\n|(?:<files>\s*)?<file><path>.*<\/path>\s*<content[^<>]*>\n)/;
const READ_CLOSING = /\n\n\(File has \d+ lines total\.\)\s*$|\n?<\/content>\s*<\/file>\s*(?:<\/files>\s*)?$|\n$/;

function completeRead(call: ToolOf<'read'>, files: FileStates): void {
  if (call.outcome !== 'ok' || call.output === null || pathsIn(call.input).length !== 1) return;
  const lines = call.output.replace(READ_OPENING, '').replace(READ_CLOSING, '');
  const file = withoutLineNumbers(lines.replace(/(?<=^|\n)( *\d+) \| ?/g, '$1|'));
  if (!file) return;
  const isPart = /(?:end_line|limit)":[1-9"]|line_range|"indentation":\{|\[line truncated\]/;
  if (file.startLine === 1 && !isPart.test(JSON.stringify(call.input) + file.text)) files.addRead(call.path, file.text);
  Object.assign(call, { output: file.text, startLine: file.startLine });
}

function callEvent(draft: Call, project: string | null, files: FileStates, builder: SessionBuilder): ToolCall {
  const given = Object.fromEntries(Object.entries(draft.input).filter(([, value]) => value !== undefined));
  const base = builder.startCall(draft.id, draft.time, draft.name, given);
  const call: ToolCall = Object.assign(base, toolDetail(base.name, base.input));
  if (draft.timeInferred) call.timeInferred = true;
  const result = draft.result && judged(draft.result, call.kind === 'shell');
  if (result) {
    call.outcome = result.outcome;
    call.output = result.text;
    call.durationMs = result.durationMs ?? null;
    call.images = (result.images ?? []).flatMap((image) => builder.addImage(image));
  }
  const output = call.output ?? '';
  if (call.kind === 'shell' || call.kind === 'agent') files.forgetReads();
  switch (call.kind) {
    case 'shell':
      call.exitCode = result?.exitCode ?? null;
      break;
    case 'read':
      call.path = resolveIn(project, call.path);
      completeRead(call, files);
      break;
    case 'edit': {
      const recorded = editsOf(call.name, call.input, output, draft.createsFile);
      for (const each of recorded) {
        each.edit.path = resolveIn(project, each.edit.path);
        if (!wentWrong(call)) files.addEdit(each, output, recorded.length === 1);
        call.edits.push(each.edit);
      }
      // The answer to an edit, a failed one too, quotes the whole file. Whole files never enter events.
      const lean = output.replace(/<((?:final_)?file_content)\b[^\n]*>\n(?:[\s\S]*<\/\1>|[\s\S]*)/g, '');
      if (lean !== output)
        Object.assign(call, { output: lean, outputNote: 'The copy of the whole file was left out.' });
      break;
    }
    case 'search': {
      const hits = /^Found (\d{1,9}) results?/.exec(output)?.[1];
      call.hits = hits ? Number(hits) : null;
      break;
    }
    case 'question':
      for (const question of call.questions) question.answer = call.outcome === 'ok' ? call.output : null;
  }
  return call;
}

const isAnswer = ({ type }: SessionEvent): boolean => type === 'reply' || type === 'thinking' || type === 'tool';

/** Builds one thread, and counts its requests. */
export function eventsOf(rounds: Round[], project: string | null, reading: Reading): SessionEvent[] {
  const { builder, ids } = reading;
  const files = new FileStates(builder.contents);
  return rounds.flatMap((round) => {
    // A model often says its last words twice: as text, and to the tool that ends its turn.
    const steps = round.steps.filter((step, index) => {
      const previous = round.steps[index - 1];
      return step.type !== 'reply' || previous?.type !== 'reply' || previous.text !== step.text;
    });
    const events = steps.map((step): SessionEvent => {
      const uses = (ids.get(step.id) ?? 0) + 1;
      ids.set(step.id, uses);
      if (uses > 1) step.id += `~${uses}`;
      if (step.type === 'prompt') step.images = step.images.flatMap((image) => builder.addImage(image));
      return isCall(step) ? callEvent(step, project, files, builder) : step;
    });
    if (round.model) builder.models.add(round.model);
    for (const request of round.requests) {
      const usage = usageOf(request, round, reading.cacheRule);
      if (usage) builder.addUsage(usage, events[0] ?? null);
      // A request that was answered or paid for, but has no counts.
      else if (costOf(request.counts.cost) || events.some(isAnswer)) builder.usageIsPartial = true;
      reading.costUsd += costOf(request.counts.cost);
    }
    return events;
  });
}
