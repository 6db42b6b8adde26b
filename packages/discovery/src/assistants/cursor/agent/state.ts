import { type Fields, fields, isFields, isoTime, parseJson, type SessionEvent } from '@vibe-replay/model';
import { decode } from '@vibe-replay/platform';
import { Proto } from '../../../kit/protobuf.ts';
import { userTextOf } from '../user-text.ts';
import { type BinaryCall, binaryCall } from './binary-call.ts';
import { isSummary, type Message, type MessageContext, messageEvents, promptIn, textOf } from './messages.ts';

/** Blobs by the hex of their SHA-256. They never change, so they need not come from one commit. */
export type Blobs = (id: string) => Uint8Array | undefined;

/** Fields of the root, `agent.v1.ConversationStateStructure`. */
export const ROOT = {
  messages: 1,
  oldTurns: 2,
  turns: 8,
  workspaces: 9,
  oldArchive: 11,
  archives: 13,
  branch: 19,
  start: 26,
};

/** Message ids in order. After a summary the root lists only the recent ones; archives hold the rest. */
function messageIds(root: Proto, blobs: Blobs): string[] {
  const archiveIds = root.has(ROOT.archives) ? root.ids(ROOT.archives) : root.ids(ROOT.oldArchive);
  const archives = archiveIds.map((id) => ({ id, blob: blobs(id) }));
  const lists = archives.map(({ id, blob }) => (blob ? [...new Proto(blob).ids(1), ...new Proto(blob).ids(4)] : [id]));
  if (!lists.length) return root.ids(ROOT.messages);
  const [all, spoken]: [string[], string[]] = [[], []];
  for (const list of [...lists, root.ids(ROOT.messages)]) {
    const roles = new Map(list.map((id) => [id, roleOf(blobs(id))]));
    const next = list.filter((id) => roles.get(id) === 'spoken');
    // A list opens with the tail of the one before. Other repeats are real: a user may say "yes" twice.
    let overlap = Math.min(next.length, spoken.length);
    while (overlap && !spoken.slice(-overlap).every((id, index) => id === next[index])) overlap--;
    for (const id of list) {
      if (roles.get(id) === 'summary' && !all.includes(id)) all.push(id);
      if (roles.get(id) === 'spoken' && overlap-- <= 0) for (const each of [all, spoken]) each.push(id);
    }
  }
  return all;
}

const jsonOf = (blob: Uint8Array | undefined): unknown => (blob?.[0] === 0x7b ? parseJson(decode(blob)) : undefined);

/** `context` is the system prompt and the like, with which every list opens. */
function roleOf(blob: Uint8Array | undefined): 'spoken' | 'summary' | 'context' {
  const message = fields(jsonOf(blob));
  if (isSummary(message)) return 'summary';
  const isContext =
    message.role === 'user' && !textOf(message).includes('<user_query>') && userTextOf(textOf(message)).text === '';
  return isContext || message.role === 'system' ? 'context' : 'spoken';
}

interface Turn {
  prompt: string;
  isSimulated: boolean;
  time: string | null;
  steps: Proto[];
}

/** The second view of a chat, with clean prompts, times and whole-file edits. */
function turnsOf(root: Proto, blobs: Blobs): Turn[] {
  const load = (id: string | undefined): Proto => new Proto(id ? blobs(id) : undefined);
  const turns = root.has(ROOT.turns)
    ? root.ids(ROOT.turns).map((id) => load(id).at(1))
    : root.ids(ROOT.oldTurns).map(load);
  return turns
    .filter((turn) => turn.has(1))
    .map((turn) => {
      const message = load(turn.ids(1)[0]);
      const moved = blobs(message.ids(18)[0] ?? '');
      return {
        prompt: message.text(1) || (moved ? decode(moved) : ''),
        isSimulated: !!message.number(5),
        time: isoTime(message.number(25)),
        steps: turn.ids(2).map(load),
      };
    });
}

/** Some stores' messages are not plain JSON. Their turns then stand in for them. */
function messagesOfTurns(turns: Turn[], calls: Map<Proto, BinaryCall>): Message[] {
  const block = (step: Proto): Fields => {
    const call = calls.get(step);
    if (call) return { type: 'tool-call', toolCallId: call.id, toolName: call.name, args: call.args };
    return step.has(3) ? { type: 'reasoning', text: step.at(3).text(1) } : { type: 'text', text: step.at(1).text(1) };
  };
  return turns.flatMap(({ prompt, time, isSimulated, steps }, index) => [
    {
      id: `turn${index + 1}`,
      time,
      isSimulated,
      value: { role: 'user', content: `<user_query>\n${prompt}\n</user_query>` },
    },
    { id: `turn${index + 1}:reply`, value: { role: 'assistant', content: steps.map(block) } },
  ]);
}

/** Empty for a chat that has no typed words, and null for one with no message at all. */
export function firstPrompt(root: Proto, blobs: Blobs): string | null {
  let fallback: string | null = null;
  for (const id of messageIds(root, blobs)) {
    const message = fields(jsonOf(blobs(id)));
    const said = promptIn(message);
    if (said) return said.text;
    if (message.role === 'assistant') fallback = '';
  }
  return fallback ?? turnsOf(root, blobs)[0]?.prompt ?? null;
}

export const messagesIn = (root: Proto, blobs: Blobs): Fields[] =>
  messageIds(root, blobs).map((id) => fields(jsonOf(blobs(id))));

/** Asks for every blob that reading the conversation will need. */
export function touchBlobs(root: Proto, blobs: Blobs): void {
  for (const id of messageIds(root, blobs)) blobs(id);
  turnsOf(root, blobs);
}

/** `idPrefix` keeps a sub-agent's events apart from its parent's, which can have the same content and place. */
export interface Part {
  idPrefix?: string;
  copiedTurns?: number;
}

/** The conversation that a root describes. Row order says nothing: only the root's lists give the order. */
export function stateEvents(root: Proto, blobs: Blobs, context: MessageContext, part: Part): SessionEvent[] {
  const turns = turnsOf(root, blobs);
  const blobText = (id: string): string | undefined => decode(blobs(id) ?? new Uint8Array()) || undefined;
  const calls = new Map<Proto, BinaryCall>();
  for (const step of turns.flatMap(({ steps }) => steps)) {
    if (!step.has(2)) continue;
    const call = binaryCall(step.at(2), blobText);
    calls.set(step, { ...call, id: call.id ?? `call${calls.size + 1}` });
  }

  let nextTurn = 0;
  // Recent stores give the time of each piece of text.
  const said = turns
    .flatMap(({ steps }) => steps.map((step) => ({ text: step.at(1).text(1), time: isoTime(step.at(1).number(2)) })))
    .filter(({ time }) => time);
  let nextSaid = 0;
  const fromTurns = (message: Fields): { time: string | null; isSimulated?: boolean } => {
    const text = textOf(message);
    if (message.role !== 'user') {
      const index = text ? said.findIndex((each, at) => at >= nextSaid && each.text === text) : -1;
      if (index >= 0) nextSaid = index + 1;
      return { time: said[index]?.time ?? null };
    }
    const prompt = userTextOf(text).text;
    const index = prompt ? turns.findIndex((turn, at) => at >= nextTurn && turn.prompt.trim() === prompt) : -1;
    if (index >= 0) nextTurn = index + 1;
    return { time: turns[index]?.time ?? null, isSimulated: turns[index]?.isSimulated };
  };
  let messages = messageIds(root, blobs).map((blobId, index): Message => {
    const id = `${blobId.slice(0, 12)}-${index + 1}`;
    const blob = blobs(blobId);
    const value = jsonOf(blob);
    return isFields(value)
      ? { id, value, ...fromTurns(value) }
      : { id, gap: `Message ${index + 1} is ${blob ? 'not readable' : 'missing from the store'}.` };
  });
  if (turns.length && !messages.some((message) => 'value' in message && message.value.role === 'assistant')) {
    if (messages.some((message) => 'gap' in message))
      context.builder.note('The store’s messages were not readable, so its list of turns was used.');
    messages = messagesOfTurns(turns, calls);
  }
  for (const message of messages) message.id = (part.idPrefix ?? '') + message.id;
  const binaryCalls = new Map([...calls.values()].map((call) => [call.id ?? '', call]));
  return messageEvents(messages, { ...context, binaryCalls }, part.copiedTurns);
}
