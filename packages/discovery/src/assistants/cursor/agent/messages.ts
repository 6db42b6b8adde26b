import {
  compaction,
  type Fields,
  fields,
  isFields,
  notice,
  parseJson,
  records,
  type SessionBuilder,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { promptEvent, proseEvents } from '../../../kit/events.ts';
import { contentBlocks } from '../../../kit/values.ts';
import { afterTurns } from '../copies.ts';
import { bestOf, type CallResult, Calls } from '../tools/calls.ts';
import { kindOf, unwrapped } from '../tools/tools.ts';
import { userTextOf } from '../user-text.ts';
import type { BinaryCall } from './binary-call.ts';

/** A message of the CLI's store or of a transcript, or a place where one is missing. */
export type Message = { id: string } & (
  | { value: Fields; time?: string | null; isSimulated?: boolean }
  | { gap: string }
);

export interface MessageContext {
  builder: SessionBuilder;
  project: string | null;
  /** The sub-agent that each call started, by the id of the call's event. */
  agentIds: Map<string, string>;
  /** Embeds a picture that a prompt names by path. */
  addImageFile(path: string): string[];
  /** What the store's second view of the chat knows of each call, by id. */
  binaryCalls?: Map<string, BinaryCall>;
}

export const blocksOf = (message: Fields): Fields[] =>
  contentBlocks(message.content ?? fields(message.message).content);

export const textOf = (message: Fields): string =>
  blocksOf(message)
    .flatMap((block) => (block.type === 'text' && string(block.text)) || [])
    .join('\n');

const optionsOf = (holder: Fields): Fields => fields(fields(holder.providerOptions).cursor);

export const isSummary = (message: Fields): boolean => !!optionsOf(message).isSummary;

/** The time and text of a prompt. Null for every other message. */
export function promptIn(message: Fields): { time: string | null; text: string } | null {
  const said = message.role === 'user' && !isSummary(message) ? userTextOf(textOf(message)) : null;
  return said?.text && !said.injected ? said : null;
}

const agentIdIn = (answer: Fields): string | null =>
  string(fields(fields(fields(optionsOf(answer).highLevelToolCallResult).output).success).agentId);

function imageData(block: Fields): string[] {
  if (block.type !== 'image') return [];
  const hex = string(fields(block.image).hex);
  const data = hex
    ? Buffer.from(hex, 'hex').toString('base64')
    : string(block.image ?? block.data ?? fields(block.source).data);
  return data ? [data.replace(/^data:[^,]*,/, '')] : [];
}

const isResult = (block: Fields): boolean => block.type === 'tool-result' || block.type === 'tool_result';

function resultOf(block: Fields, message: Fields, name: string): CallResult {
  const parts = records(block.experimental_content ?? block.content);
  const output =
    string(block.result ?? block.content) ??
    (parts.length ? textOf({ content: parts }) : (JSON.stringify(block.result) ?? null));
  const verdict = fields(optionsOf(message).highLevelToolCallResult);
  // The text is consulted only where no verdict was recorded, and only at its ends, which are the tool's own.
  const stated = isFields(verdict.output) ? Object.keys(verdict.output)[0] : undefined;
  const exit =
    kindOf(name) === 'shell'
      ? /^(?:Exit code: |Finished with exit code )(-?\d{1,10})|Finished with exit code (-?\d{1,10})\.\s*$/.exec(
          output ?? '',
        )
      : null;
  const exitCode =
    (stated === 'success' && !output?.startsWith('Exit code') ? null : Number(exit?.[1] ?? exit?.[2])) || null;
  const rejected = stated
    ? stated === 'rejected'
    : /^(?:Error: )?(?:Rejected(?::|\.?$| by)|(?:The )?[Uu]ser (?:rejected|declined))/.test(output ?? '');
  const failed =
    exitCode ||
    (verdict.isError ??
      block.isError ??
      block.is_error ??
      (stated ? stated !== 'success' : /^Error[: ]/.test(output ?? '')));
  return {
    outcome: rejected ? 'rejected' : failed ? 'failed' : 'ok',
    output,
    exitCode,
    images: parts.flatMap(imageData),
  };
}

/** `[REDACTED]`, alone or ending a text, stands for reasoning that Cursor hid. */
const withoutHiddenReasoning = (text: string): string =>
  text.replace(/(?:^|\n)\[REDACTED\]\s*$| \[REDACTED\]$/, '').trimEnd();

function userEvent(
  message: Fields,
  id: string,
  recorded: string | null,
  isSimulated: boolean,
  context: MessageContext,
): SessionEvent[] {
  const raw = textOf(message);
  if (isSummary(message)) return [compaction(id, recorded, raw)];
  const { text, injected, imagePaths, time: stamped } = userTextOf(raw);
  const time = recorded ?? stamped;
  if (injected || isSimulated) return [notice(id, time, 'automated', 'Added by Cursor', text)];
  const inline = blocksOf(message).flatMap(imageData);
  const images = inline.length
    ? inline.flatMap((data) => context.builder.addImage(data))
    : imagePaths.flatMap(context.addImageFile);
  return text || inline.length || imagePaths.length ? [promptEvent(id, time, text, images)] : [];
}

/** The events of a list of messages, in either spelling: `tool-call` in the store, `tool_use` in transcripts. */
export function messageEvents(all: Message[], context: MessageContext, copiedTurns = 0): SessionEvent[] {
  const messages = afterTurns(all, copiedTurns, (each) => 'value' in each && !!promptIn(each.value));
  const { builder, binaryCalls } = context;
  const calls = new Calls(builder, context.project);
  // Ids repeat in some chats, so each call takes the first result under its id that is still free.
  const results = new Map<unknown, [block: Fields, message: Fields][]>();
  for (const message of messages) {
    for (const block of 'value' in message ? blocksOf(message.value).filter(isResult) : []) {
      const id = block.toolCallId ?? block.tool_use_id;
      if (id && 'value' in message) results.set(id, [...(results.get(id) ?? []), [block, message.value]]);
    }
  }

  const blockEvent = (block: Fields, id: string, time: string | null): SessionEvent[] => {
    const model = string(optionsOf(block).modelName);
    if (model && model !== 'default') builder.models.add(model);
    if (block.type === 'tool-call' || block.type === 'tool_use') {
      const callId = string(block.toolCallId ?? block.id);
      const given = block.args ?? block.input;
      const parsed = typeof given === 'string' ? parseJson(given) : given;
      const { name, input } = unwrapped(string(block.toolName ?? block.name) ?? '', isFields(parsed) ? parsed : given);
      const [answer, binary] = [results.get(callId)?.shift(), binaryCalls?.get(callId ?? '')];
      const result = bestOf(answer && resultOf(...answer, name), binary?.result);
      const agentId = answer && agentIdIn(answer[1]);
      if (agentId) context.agentIds.set(id, agentId);
      return [calls.build({ id, time: binary?.time ?? time, name, input }, result)];
    }
    const raw = string(block.text ?? block.thinking) ?? '';
    const text = withoutHiddenReasoning(raw);
    if (block.type === 'redacted-reasoning' || text !== raw.trimEnd())
      builder.note('Cursor hid some of the reasoning.');
    return proseEvents(block.type === 'text' ? 'reply' : 'thinking', id, time, text);
  };

  return messages.flatMap((message): SessionEvent[] => {
    const { id } = message;
    if ('gap' in message) {
      builder.warn(message.gap);
      return [notice(id, null, 'gap', message.gap)];
    }
    const { value, time = null, isSimulated = false } = message;
    if (value.role === 'user') return userEvent(value, id, time, isSimulated, context);
    if (value.role === 'assistant')
      return blocksOf(value).flatMap((block, index) => blockEvent(block, `${id}:${index}`, time));
    const isAborted = /^(?:abort|cancel)|\buser (?:abort|cancel)/i;
    if (value.type === 'turn_ended' && isAborted.test(`${value.status} ${value.error}`))
      return [notice(id, time, 'interrupt', 'Interrupted by the user')];
    const failed = value.type === 'error' || (value.type === 'turn_ended' && value.status === 'error');
    return failed ? [notice(id, time, 'apiError', string(value.error ?? value.message) ?? 'The request failed')] : [];
  });
}
