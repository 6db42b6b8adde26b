import { compaction, type Fields, fields, isFields, isoTime, notice, records, string, whole } from '@vibe-replay/model';
import { contentBlocks, millisecondsBetween } from '../../kit/values.ts';
import { type Call, newRound, prompt, prose, type Request, type Round, type Step } from './steps.ts';
import { imageIn, resultOfBlock, settleByHeader } from './tools/results.ts';
import { isSpeech, stepsOfCall } from './tools/tools.ts';
import { piecesOf } from './tools/xml-calls.ts';
import { automatedIn, isInjected, modelIn, typedIn } from './user-text.ts';

/** A task wraps all that the user typed and may hold XML calls. An SDK session that was once a task is both. */
export interface Dialect {
  isTask: boolean;
  isSdk: boolean;
}

const CUT_OFF =
  /\[Response interrupted by (user\]|API Error\]|[^\]\n]{1,200}\])\s*$|^Failure: I did not provide a response\.$/;

const VERDICT = /^(?:The user (?:denied|approved|provided)|Command is still running|\{"status":)/;

const joinedText = (blocks: Fields[]): string => blocks.flatMap(({ text }) => string(text) ?? []).join('\n\n');

const thoughtOf = (block: Fields): string => string(block.thinking ?? block.text) || joinedText(records(block.summary));

function answerSteps(message: Fields, id: string, time: string | null, { isTask }: Dialect): Step[] {
  const blocks = contentBlocks(message.content);
  const hasXmlCalls = isTask && !blocks.some(({ type }) => type === 'tool_use');
  const steps = blocks.flatMap((block, index): Step[] => {
    const blockId = `${id}.${index}`;
    if (block.type === 'thinking' || block.type === 'reasoning')
      return prose('thinking', blockId, time, thoughtOf(block));
    if (block.type === 'tool_use') {
      const input = isFields(block.input) ? block.input : block.input == null ? {} : { input: block.input };
      return [{ type: 'call', id: string(block.id) || blockId, time, name: string(block.name) || 'unknown', input }];
    }
    const text = string(block.text) ?? '';
    const cause = CUT_OFF.exec(text)?.[1];
    const said = piecesOf(text.replace(CUT_OFF, ''), hasXmlCalls).flatMap((piece, n): Step[] =>
      piece.type === 'call'
        ? [{ ...piece, id: `${blockId}.${n}`, time }]
        : prose(piece.type, `${blockId}.${n}`, time, piece.text),
    );
    if (cause === 'user]') said.push(notice(blockId, time, 'interrupt', 'Interrupted by the user'));
    if (cause === 'API Error]') said.push(notice(blockId, time, 'apiError', 'The request failed'));
    return said;
  });
  return [...prose('thinking', id, time, string(message.reasoning_content)), ...steps];
}

/** Gives the calls their results, from the user's side of the conversation. What the user typed there is returned. */
export function settle(calls: Call[], blocks: Fields[], takesPlainText = false): { text: string; midTurn: boolean }[] {
  const typed: { text: string; midTurn: boolean }[] = [];
  let settled: Call | undefined;
  for (const block of blocks) {
    const text = string(block.text) ?? '';
    const previous = settled;
    if (block.type === 'image') {
      if (previous?.result) previous.result.images = [...(previous.result.images ?? []), ...imageIn(block)];
      continue;
    }
    if (block.type === 'tool_result') {
      const open = calls.filter(({ result }) => !result);
      settled = open.find(({ id }) => id === block.tool_use_id) ?? open[0];
      if (settled) settled.result = resultOfBlock(block);
    } else settled = settleByHeader(calls, text);
    // Older clients put a result's header and its body in separate blocks.
    if (!settled && previous?.result?.text === '' && !isInjected(text)) {
      previous.result.text = text;
      settled = previous;
    }
    const isPlain = takesPlainText && !settled && text !== '' && !isInjected(text);
    // A file or a command's output may look like a prompt. Only a verdict on a call can quote the user.
    const quotes = !settled || isSpeech(settled.name) || VERDICT.test(settled.result?.text ?? '');
    const words = (quotes ? typedIn(settled?.result?.text ?? text) : null) ?? (isPlain ? text : null);
    const midTurn = settled !== undefined && (!isSpeech(settled.name) || settled.name === 'ask_followup_question');
    if (words !== null) typed.push({ text: words, midTurn });
  }
  return typed;
}

function requestsOf({ id, ts, metrics }: Fields, fallbackId: string, { isTask, isSdk }: Dialect): Request[] {
  if (!isFields(metrics)) return [];
  const tokens = fields(metrics.tokens);
  const counts = {
    tokensIn: metrics.inputTokens ?? tokens.prompt,
    tokensOut: metrics.outputTokens ?? tokens.completion,
    cacheReads: metrics.cacheReadTokens ?? tokens.cached,
    cacheWrites: metrics.cacheWriteTokens,
    cost: metrics.cost,
  };
  const time = isoTime(ts);
  // The messages taken over from a task have no time, and the last of them carries that task's totals.
  return [{ id: string(id) && time ? `${id}:${ts}` : fallbackId, time, counts, isSum: isTask && isSdk && !time }];
}

/** The rounds of a conversation as the model saw it. */
export function roundsOfMessages(messages: Fields[], sessionId: string, dialect: Dialect): Round[] {
  let round = newRound(null);
  const rounds = [round];
  let calls: Call[] = [];
  let thoughts: Step[] = [];
  let model: string | null = null;

  messages.forEach((message, index) => {
    const time = isoTime(message.ts);
    const id = string(message.id) || `m${whole(message.ts) ?? index}`;
    const metadata = fields(message.metadata);
    const blocks = contentBlocks(message.content);
    if (message.isSummary || metadata.kind === 'compaction_summary') {
      const summary = string(metadata.summary) ?? joinedText(blocks.filter(({ type }) => type === 'text').slice(0, 1));
      round.steps.push({ ...compaction(id, time, summary), tokensBefore: whole(metadata.tokensBefore) });
    } else if (message.isTruncationMarker) round.steps.push(compaction(id, time, null));
    else if (message.type === 'reasoning') thoughts.push(...prose('thinking', id, time, thoughtOf(message)));
    else if (message.role === 'assistant') {
      const steps = answerSteps(message, id, time, dialect);
      const info = fields(message.modelInfo);
      calls = steps.filter((step) => step.type === 'call');
      round = {
        time,
        model: string(info.modelId ?? info.id) ?? model,
        provider: string(info.providerId ?? info.provider),
        requests: requestsOf(message, `${sessionId}:m${index}`, dialect),
        steps: [...thoughts, ...steps.flatMap((step) => (step.type === 'call' ? stepsOfCall(step) : step))],
      };
      rounds.push(round);
      thoughts = [];
    } else if (message.role === 'user') {
      const open = calls.filter(({ result }) => !result);
      const typed = settle(calls, blocks, dialect.isSdk);
      const isFromClient = metadata.displayRole === 'system' || metadata.userRunSpan === 0;
      // A task's results are stamped when the next request starts, which may be days later.
      if (dialect.isSdk && time && round.time)
        for (const { result } of open) if (result) result.durationMs = millisecondsBetween(round.time, time);
      const images = blocks.flatMap(imageIn);
      typed.forEach(({ text, midTurn }, n) => {
        const stepId = n ? `${id}.${n}` : id;
        if (isFromClient) round.steps.push(notice(stepId, time, 'automated', 'Added by the client', text));
        else round.steps.push(...prompt(stepId, time, text, n ? [] : images, midTurn));
      });
      blocks.forEach(({ text }, n) => {
        const added = automatedIn(string(text) ?? '');
        if (added) round.steps.push(notice(`${id}.added${n}`, time, 'automated', added.label, added.detail));
      });
      model = blocks.reduce((found, { text }) => modelIn(string(text) ?? '') ?? found, model);
    }
  });
  return rounds;
}
