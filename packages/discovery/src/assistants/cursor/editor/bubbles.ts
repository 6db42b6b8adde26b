import { join } from 'node:path';
import {
  at,
  baseName,
  compaction,
  type Fields,
  fields,
  isFields,
  isoTime,
  notice,
  parseJson,
  records,
  type SessionEvent,
  string,
  type ToolCall,
  whole,
} from '@vibe-replay/model';
import { promptEvent, proseEvents, usageDraft } from '../../../kit/events.ts';
import { placeOfUri, resolveIn } from '../../../kit/places.ts';
import { Proto } from '../../../kit/protobuf.ts';
import { argument, asText } from '../../../kit/values.ts';
import { binaryCall } from '../agent/binary-call.ts';
import { addImageFile, type ChatReading } from '../chat.ts';
import { bestOf, Calls } from '../tools/calls.ts';
import { kindOf, pathOf, withoutPrivateText } from '../tools/tools.ts';
import { userTextOf } from '../user-text.ts';
import { EditSources } from './edits.ts';
import { editorResult, innerJson } from './results.ts';
import { isUserBubble, textOfBubble, timeOfBubble } from './rows.ts';
import type { SideStores } from './side-stores.ts';

export interface EditorReading extends ChatReading {
  /** One row of the global database. */
  row(key: string): string | null;
  userFolder: string | null;
  sideStores: SideStores | null;
}

/** Stands in for a bubble whose row is missing, NULL or broken. */
export const GAP = Symbol('gap');

const SUMMARY_MARKER = 22;

/** Cursor's own additions to a call's parameters. */
const INTERNAL = new Set([
  'parsingResult',
  'requestedSandboxPolicy',
  'codeResults',
  'effectiveUri',
  'charsLimit',
  'noCodeblock',
  'streamingContent',
  'cloudAgentEdit',
]);

function argumentsOf(tool: Fields): { input: unknown; extra: Fields } {
  const extra = fields(innerJson(tool.params));
  const raw = innerJson(tool.rawArgs);
  const [mcp] = records(extra.tools);
  const shown = Object.entries(extra).filter(([name]) => !INTERNAL.has(name));
  if (mcp?.parameters) return { input: innerJson(mcp.parameters) ?? mcp.parameters, extra };
  if (isFields(raw) && Object.keys(raw).length) return { input: raw, extra };
  // A patch is given as bare text. Arguments that do not parse are kept as text too.
  const bare = string(raw ?? tool.rawArgs);
  const broken = innerJson(tool.params) === undefined ? string(tool.params) : null;
  const text = withoutPrivateText((!isFields(raw) && bare) || broken || '');
  return { input: { ...Object.fromEntries(shown), ...(text ? { input: text } : {}) }, extra };
}

/** An object with a status and no name is not a call. Old chats keep their calls apart from the bubbles. */
function toolsOf(composer: Fields, bubbles: Fields[]): (Fields | null)[] {
  const data = fields(records(composer.capabilities).find(({ type }) => type === 15)?.data);
  const apart = fields(parseJson(string(data.bubbleDataMap)));
  return bubbles.map(
    (bubble) => [bubble.toolFormerData, apart[asText(bubble.bubbleId)]].map(fields).find(({ name }) => name) ?? null,
  );
}

function imagesOf(bubble: Fields, { builder, used, userFolder }: EditorReading): string[] {
  return records(fields(bubble.context).selectedImages).flatMap(({ path }) => {
    // Only from the editor's own folder, which may have moved since the path was written.
    const [, workspace, name] =
      /workspaceStorage[\\/]([\w-]+)[\\/]images[\\/]([^\\/]+)$/.exec(string(path) ?? '') ?? [];
    const file =
      userFolder && workspace && name ? join(userFolder, 'workspaceStorage', workspace, 'images', name) : null;
    return addImageFile(file, { builder, used });
  });
}

const blobText = (value: string | null): string | undefined =>
  value && /^(?:[0-9a-f]{2})+$/.test(value) ? Buffer.from(value, 'hex').toString() : (value ?? undefined);

/** The files and selections that the user pointed at, without which "explain this" has no subject. */
function attachments(bubble: Fields, id: string, time: string | null): SessionEvent[] {
  const context = fields(bubble.context);
  const selections = [bubble.selections, context.selections, context.terminalSelections]
    .flatMap(records)
    .filter(({ text }) => string(text));
  const files = records(context.fileSelections).filter(({ addedWithoutMention }) => !addedWithoutMention);
  const names = new Set(
    [...files, ...selections].map(({ uri }) => baseName(placeOfUri(uri)?.project ?? 'a selection')),
  );
  const quoted = selections.map(({ text }) => (asText(text).startsWith('```') ? text : `\`\`\`\`\n${text}\n\`\`\`\``));
  return names.size
    ? [notice(`${id}:attached`, time, 'info', `Attached: ${[...names].join(', ')}`, quoted.join('\n\n'))]
    : [];
}

/** Before 2025 a reply proposed files as code blocks that its text does not repeat. */
function replyText(bubble: Fields): string {
  const text = textOfBubble(bubble);
  const missing = records(bubble.codeBlocks).filter(
    ({ content, uri }) => uri && string(content) && !text.includes(String(content).trim()),
  );
  const fenced = missing.map(({ content, uri }) => `\`\`\`\`${string(fields(uri).path) ?? ''}\n${content}\n\`\`\`\``);
  return [text, ...fenced].filter(Boolean).join('\n\n');
}

/** The events of one chat. A reply is many bubbles: thoughts, text and calls. */
export function bubbleEvents(composer: Fields, bubbles: Fields[], reading: EditorReading): SessionEvent[] {
  const { builder, project } = reading;
  const calls = new Calls(builder, project);
  const tools = toolsOf(composer, bubbles);
  const callArguments = tools.map((tool) => tool && argumentsOf(tool));
  const merged = callArguments.map((each) => ({ ...each?.extra, ...fields(each?.input) }));
  const editedPaths = tools.map((tool, index) =>
    tool && kindOf(asText(tool.name)) === 'edit' ? resolveIn(project, pathOf(merged[index] ?? {})) : null,
  );
  const editSources = new EditSources(composer, bubbles, editedPaths, reading.row, reading.sideStores);
  let model = string(fields(composer.modelConfig).modelName);
  const latest = fields(fields(composer.latestConversationSummary).summary);
  const summary = string(latest.summary);
  const marked = bubbles.findLastIndex((bubble) => bubble.capabilityType === SUMMARY_MARKER);
  // Older chats have no marker, and name the last bubble that the summary covers.
  const covered = bubbles.findIndex(({ bubbleId }) => bubbleId === latest.truncationLastBubbleIdInclusive);
  const summaryAt = marked >= 0 || !summary ? marked : covered >= 0 ? covered : bubbles.length - 1;
  let replyEnd: string | null = null;

  const callOf = (tool: Fields, index: number, id: string, time: string | null): ToolCall => {
    const [name, args, additional] = [asText(tool.name), merged[index] ?? {}, fields(tool.additionalData)];
    const parsed = innerJson(tool.result);
    const encoded = string(tool.toolCallBinary);
    const binary = encoded
      ? binaryCall(new Proto(Buffer.from(encoded, 'base64')), (blob) => blobText(reading.row(`agentKv:blob:${blob}`)))
      : undefined;
    const own = editorResult(name, tool, parsed, args);
    const isBinaryBetter = !own.output && binary?.result.output != null;
    const result =
      isBinaryBetter || (binary && own.outputNote && binary.result.output)
        ? bestOf(binary?.result, { ...own, outputNote: undefined, hits: undefined })
        : bestOf(own, binary?.result);
    const path = editedPaths[index];
    if (typeof path === 'string') {
      const call = { index, name, path, args, result: fields(parsed), additional, binary: binary?.result.edits };
      Object.assign(result, { edits: undefined }, editSources.find(call, result.outcome === 'ok'));
    }
    const child = string(additional.subagentComposerId ?? fields(parsed).agentId);
    if (kindOf(name) === 'agent') reading.agentIds.set(id, child ?? `task-${asText(tool.toolCallId)}`);
    const { input, extra } = callArguments[index] ?? {};
    const span = Number(asText(bubbles[index]?.completedAtMs)) - Number(asText(bubbles[index]?.startedAtMs));
    result.durationMs ??= whole(span);
    return calls.build(
      { id, time, name, input: Object.keys(fields(input)).length ? input : (binary?.args ?? input), extra },
      result,
    );
  };

  return bubbles.flatMap((bubble, index): SessionEvent[] => {
    const id = string(bubble.bubbleId ?? bubble.id) ?? `${composer.composerId}:${index + 1}`;
    // Old chats time only the first bubble of a reply, which also says when the reply ended.
    replyEnd = isUserBubble(bubble) ? null : (isoTime(fields(bubble.timingInfo).clientEndTime) ?? replyEnd);
    const endsReply = isUserBubble(bubbles[index + 1] ?? { type: 1 });
    const time = timeOfBubble(bubble) ?? (endsReply ? replyEnd : null);
    if (GAP in bubble) {
      const damage = `Message ${index + 1} of chat ${composer.composerId} is ${bubble[GAP]}.`;
      builder.warn(damage);
      return [notice(id, time, 'gap', damage)];
    }
    model = string(fields(bubble.modelInfo).modelName ?? bubble.modelType) ?? model;
    // "default" is the Auto setting, not a model.
    const named = model === 'default' ? null : model;
    if (named) builder.models.add(named);
    const events: SessionEvent[] = [];
    if (isUserBubble(bubble)) {
      const text = textOfBubble(bubble);
      const images = imagesOf(bubble, reading);
      const said = userTextOf(text);
      if (bubble.isSimulatedMsg || said.injected)
        events.push(notice(id, time, 'automated', 'Added by Cursor', said.text));
      else if (text.trim() || records(fields(bubble.context).selectedImages).length)
        events.push(promptEvent(id, time, text, images));
      return [...events, ...attachments(bubble, id, time)];
    }
    const tool = tools[index];
    const thinking = string(fields(bubble.thinking).text ?? bubble.thinking);
    const text = tool ? textOfBubble(bubble) : replyText(bubble);
    if (thinking?.trim()) events.push({ type: 'thinking', ...at(`${id}:thinking`, time), text: thinking });
    else if (bubble.thinking) builder.note('Some thinking was recorded without its text.');
    events.push(...proseEvents(bubble.isThought ? 'thinking' : 'reply', tool ? `${id}:text` : id, time, text));
    if (tool) events.push(callOf(tool, index, id, time));
    if (bubble.capabilityType === SUMMARY_MARKER || index === summaryAt) {
      events.push(compaction(`${id}:summary`, time, index === summaryAt ? summary : null));
    }
    if (bubble.errorDetails) {
      const error = string(bubble.errorDetails) ?? argument(fields(bubble.errorDetails), 'message title');
      events.push(notice(`${id}:error`, time, 'apiError', error ?? 'The request failed'));
    }
    // Zero means unknown, not free.
    const input = whole(fields(bubble.tokenCount).inputTokens) ?? 0;
    const output = whole(fields(bubble.tokenCount).outputTokens) ?? 0;
    if (input || output) builder.addUsage(usageDraft(id, named, time, { input, output }), events[0] ?? null);
    return events;
  });
}
