import { baseName, type Fields, fields, list, pathKey, string, type ToolKind } from '@vibe-replay/model';
import { pathOfUri } from '../../kit/places.ts';
import { editsFromArguments } from './edits.ts';
import { type Asked, pair, shownArguments } from './pairing.ts';
import { messageText, toolOf } from './tools.ts';

export interface Call {
  type: 'call';
  id: string;
  name: string;
  kind: ToolKind;
  args: unknown;
  /** What the editor showed of it. Empty if it showed nothing. */
  part: Fields;
  asked?: Asked;
  /** The text edits that the editor made for it. */
  groups: Fields[];
}

export type Piece = Call | { type: 'reply' | 'thinking'; id: string; text: string };

const isEditGroup = ({ kind }: Fields): boolean => kind === 'textEditGroup' || kind === 'notebookEditGroup';

export const isNested = (part: Fields): boolean =>
  part.fromSubAgent === true || (!!part.subAgentInvocationId && part.subAgentInvocationId !== part.toolCallId);

/** An edit is wrapped in an empty code block, which the editor draws as the file's name. */
function wrapsEdit(text: string, parts: Fields[], index: number): boolean {
  if (!text.includes('```') || /[^\s`]/.test(text)) return false;
  const next = parts[index + 1]?.kind === 'undoStop' ? parts[index + 2] : parts[index + 1];
  return [parts[index - 1], next].some((part) => part && (part.isEdit === true || isEditGroup(part)));
}

function proseOf(part: Fields): string {
  if (part.kind === 'markdownContent' || part.kind === 'markdownVuln') return messageText(part.content);
  if (part.kind !== 'inlineReference') return part.kind == null ? messageText(part) : '';
  const target = fields(part.inlineReference);
  const name = string(part.name) || string(target.name) || baseName(pathOfUri(target.uri ?? part.inlineReference));
  return name && `\`${name}\``;
}

function callOf(id: string, part: Fields, asked?: Asked): Call {
  const name = asked?.name ?? (string(part.toolId) || 'unknown');
  const shown = fields(part.toolSpecificData).kind;
  let { kind } = toolOf(name);
  if (shown === 'terminal' || shown === 'subagent') kind = shown === 'terminal' ? 'shell' : 'agent';
  else if (fields(part.source).type === 'mcp') kind = 'mcp';
  return { type: 'call', id, name, kind, args: asked?.args ?? shownArguments(part), part, asked, groups: [] };
}

/** The last state of each call, under the part that first showed it. The editor's calls to itself are left out. */
function invocationsOf(parts: Fields[]): Map<Fields, Fields> {
  const first = new Map<unknown, Fields>();
  const latest = new Map<Fields, Fields>();
  for (const part of parts) {
    if (part.kind !== 'toolInvocationSerialized' || string(part.toolId)?.endsWith('_internal')) continue;
    const key = part.toolCallId || part;
    first.set(key, first.get(key) ?? part);
    latest.set(first.get(key) ?? part, part);
  }
  return latest;
}

/** Whether a call may be the one that edited this file. One whose arguments were not saved may have edited any. */
function mayEdit({ kind, name, args }: Call, uri: unknown): boolean {
  if (kind !== 'edit') return false;
  const paths = editsFromArguments(name, fields(args)).map(({ edit }) => pathKey(edit.path));
  return !paths.length || paths.some((path) => pathKey(pathOfUri(uri)).endsWith(path));
}

/** A response in reading order, with both records of each call joined. */
export function piecesOf(turn: string, parts: Fields[], asked: Asked[]): Piece[] {
  const invocations = invocationsOf(parts);
  const pairs = pair(
    [...invocations.values()].filter((part) => !isNested(part)),
    asked,
  );
  const paired = new Set(pairs.values());
  const unshown = asked.filter((call) => !paired.has(call)).map((call) => callOf(`${turn}:c${call.index}`, {}, call));
  const pieces: Piece[] = [];
  /** Takes the calls that the editor did not show, up to a place in the model's list. */
  const takeUnshown = (index: number): Call[] =>
    unshown.splice(0, unshown.findLastIndex((call) => (call.asked?.index ?? 0) < index) + 1);

  function addGroup(id: string, group: Fields): void {
    const fits = (piece: Piece): piece is Call => piece.type === 'call' && mayEdit(piece, group.uri);
    const isFree = (piece: Piece): piece is Call => fits(piece) && !piece.groups.length;
    const last = pieces.findLast(fits);
    const hidden = !last || last.groups.length ? unshown.find(isFree) : undefined;
    if (hidden) pieces.push(...takeUnshown((hidden.asked?.index ?? 0) + 1));
    const owner = hidden ?? last;
    if (owner) owner.groups.push(group);
    // Edit mode changes files without calling a tool.
    else
      pieces.push({
        ...callOf(id, {}),
        name: 'edit',
        kind: 'edit',
        args: { filePath: pathOfUri(group.uri) },
        groups: [group],
      });
  }

  parts.forEach((part, index) => {
    const id = `${turn}:${index}`;
    const invocation = invocations.get(part);
    const prose = proseOf(part);
    const last = pieces.at(-1);
    if (invocation) {
      const call = pairs.get(invocation);
      pieces.push(...takeUnshown(call?.index ?? 0), callOf(id, invocation, call));
    } else if (isEditGroup(part)) addGroup(id, part);
    else if (part.kind === 'thinking') {
      const text = string(part.value) ?? list(part.value).map(messageText).join('');
      if (text.trim()) pieces.push({ type: 'thinking', id, text });
    } else if (prose && !wrapsEdit(prose, parts, index)) {
      if (last?.type === 'reply') last.text += prose;
      else pieces.push({ type: 'reply', id, text: prose });
    }
  });
  const closing = pieces.at(-1)?.type === 'reply' ? pieces.splice(-1) : [];
  return [...pieces, ...unshown, ...closing].filter((piece) => piece.type === 'call' || piece.text.trim());
}
