import { join } from 'node:path';
import {
  at,
  type Fields,
  fields,
  isFields,
  notice,
  parseJson,
  records,
  type SessionEvent,
  string,
  type ToolCall,
  whole,
} from '@vibe-replay/model';
import { Proto } from '../../../protobuf.ts';
import { binaryCall } from '../agent/binary-call.ts';
import { bestOf, Calls } from '../calls.ts';
import type { ChatReading } from '../chat.ts';
import { addImageFile } from '../images.ts';
import { resolveIn } from '../places.ts';
import { argument, kindOf, pathOf } from '../tools.ts';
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
  // A patch is given as bare text.
  const text = string(raw ?? tool.rawArgs);
  return { input: { ...Object.fromEntries(shown), ...(text && !isFields(raw) ? { input: text } : {}) }, extra };
}

/** An object with a status and no name is not a call. Old chats keep their calls apart from the bubbles. */
function toolsOf(composer: Fields, bubbles: Fields[]): (Fields | null)[] {
  const data = fields(records(composer.capabilities).find(({ type }) => type === 15)?.data);
  const apart = fields(parseJson(string(data.bubbleDataMap)));
  return bubbles.map(
    (bubble) => [bubble.toolFormerData, apart[String(bubble.bubbleId)]].map(fields).find(({ name }) => name) ?? null,
  );
}

function imagesOf(bubble: Fields, { builder, userFolder }: EditorReading): string[] {
  return records(fields(bubble.context).selectedImages).flatMap(({ path }) => {
    // Only from the editor's own folder, which may have moved since the path was written.
    const [, workspace, name] =
      /workspaceStorage[\\/]([\w-]+)[\\/]images[\\/]([^\\/]+)$/.exec(string(path) ?? '') ?? [];
    return addImageFile(
      userFolder && workspace && name ? join(userFolder, 'workspaceStorage', workspace, 'images', name) : null,
      builder,
    );
  });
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
    tool && kindOf(String(tool.name)) === 'edit' ? resolveIn(project, pathOf(merged[index] ?? {})) : null,
  );
  const editSources = new EditSources(composer, bubbles, editedPaths, reading.row, reading.sideStores);
  let model = string(fields(composer.modelConfig).modelName);
  const summary = string(fields(fields(composer.latestConversationSummary).summary).summary);
  const lastMarker = bubbles.findLastIndex((bubble) => bubble.capabilityType === SUMMARY_MARKER);

  const callOf = (tool: Fields, index: number, id: string, time: string | null): ToolCall => {
    const [name, args, additional] = [String(tool.name), merged[index] ?? {}, fields(tool.additionalData)];
    const parsed = innerJson(tool.result);
    const encoded = string(tool.toolCallBinary);
    const binary = encoded
      ? binaryCall(
          new Proto(Buffer.from(encoded, 'base64')),
          (blob) => reading.row(`agentKv:blob:${blob}`) ?? undefined,
        )
      : undefined;
    const own = editorResult(name, tool, parsed, args);
    // Without a result of its own, a bubble's status only says that the call ended.
    const result =
      tool.result || own.outcome === 'rejected' ? bestOf(own, binary?.result) : bestOf(binary?.result, own);
    if (binary?.result.output != null && !tool.result)
      Object.assign(result, { outputNote: undefined, hits: undefined });
    const path = editedPaths[index];
    if (typeof path === 'string') {
      const call = { index, name, path, args, result: fields(parsed), additional, binary: binary?.result.edits };
      Object.assign(result, { edits: undefined }, editSources.find(call, result.outcome === 'ok'));
    }
    const child = string(additional.subagentComposerId ?? fields(parsed).agentId);
    if (kindOf(name) === 'agent') reading.agentIds.set(id, child ?? `task-${tool.toolCallId}`);
    const { input, extra } = callArguments[index] ?? {};
    const span = Number(bubbles[index]?.completedAtMs) - Number(bubbles[index]?.startedAtMs);
    result.durationMs ??= whole(span);
    return calls.build(
      { id, time, name, input: Object.keys(fields(input)).length ? input : (binary?.args ?? input), extra },
      result,
    );
  };

  return bubbles.flatMap((bubble, index): SessionEvent[] => {
    const id = string(bubble.bubbleId ?? bubble.id) ?? `${composer.composerId}:${index + 1}`;
    const time = timeOfBubble(bubble);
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
      if (bubble.isSimulatedMsg || userTextOf(text).injected)
        events.push(notice(id, time, 'info', 'Added by Cursor', text));
      else if (text.trim() || images.length)
        events.push({ type: 'prompt', ...at(id, time), text, images, midTurn: false });
      return events;
    }
    const tool = tools[index];
    const thinking = string(fields(bubble.thinking).text ?? bubble.thinking);
    const text = tool ? textOfBubble(bubble) : replyText(bubble);
    if (thinking?.trim()) events.push({ type: 'thinking', ...at(`${id}:thinking`, time), text: thinking });
    else if (bubble.thinking) builder.note('Some thinking was recorded without its text.');
    if (text.trim())
      events.push({ type: bubble.isThought ? 'thinking' : 'reply', ...at(tool ? `${id}:text` : id, time), text });
    if (tool) events.push(callOf(tool, index, id, time));
    if (bubble.capabilityType === SUMMARY_MARKER) {
      events.push({
        type: 'compaction',
        ...at(`${id}:summary`, time),
        summary: index === lastMarker ? summary : null,
        tokensBefore: null,
        tokensAfter: null,
      });
    }
    if (bubble.errorDetails) {
      events.push(
        notice(
          `${id}:error`,
          time,
          'apiError',
          string(bubble.errorDetails) ?? argument(fields(bubble.errorDetails), 'message title') ?? 'The request failed',
        ),
      );
    }
    // Zero means unknown, not free.
    const [input, output] = ['inputTokens', 'outputTokens'].map((name) => whole(fields(bubble.tokenCount)[name]) ?? 0);
    if (input || output) {
      const tokens = { input: input ?? 0, output: output ?? 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };
      builder.addUsage({ id, model: named, time, ...tokens, webSearches: 0, fast: false }, events[0] ?? null);
    }
    return events;
  });
}
