import {
  type Content,
  type Fields,
  fields,
  type Hunk,
  linesOf,
  pathKey,
  records,
  string,
  whole,
} from '@vibe-replay/model';
import { deletion, hunkEdit, type RecordedEdit, wholeFileEdit } from '../../../kit/patch.ts';
import { placeOfUri } from '../../../kit/places.ts';
import { asText } from '../../../kit/values.ts';
import type { CallResult } from '../tools/calls.ts';
import { editsFromArguments, kindOf } from '../tools/tools.ts';
import { withLineEdits } from './line-edits.ts';
import { objectIn, timeOfBubble } from './rows.ts';
import type { SideStores } from './side-stores.ts';

/** The key of an empty file, by the start of its SHA-256. Cursor may store no row under it. */
const EMPTY_CONTENT = /^composer\.content\.e3b0c442/;

const RECENT_SAVE_MS = 10 * 60_000;

export interface EditCall {
  /** The position of its bubble. */
  index: number;
  name: string;
  path: string;
  args: Fields;
  result: Fields;
  additional: Fields;
  binary?: RecordedEdit[];
}

type Found = Pick<CallResult, 'edits' | 'outputNote'>;

/** Each line of `diffString` has a prefix of two characters, where a unified diff has one. */
const chunkHunks = (chunks: unknown): Hunk[] =>
  records(chunks).map(({ diffString, oldStart, newStart }) => ({
    oldStart: whole(oldStart),
    newStart: whole(newStart),
    diff: linesOf(string(diffString) ?? '')
      .map((line) => (line[0] ?? ' ') + line.slice(2))
      .join('\n'),
  }));

function precomputedHunks(diff: unknown): { hunks: Hunk[]; isNewFile: boolean } {
  const all = records(fields(diff).lines);
  // A new file starts with the removal of an empty line that never was.
  const [first, ...rest] = all;
  const isPhantom = first?.type === 'removed' && !first.content && first.originalLineNumber === 1;
  const isNewFile =
    isPhantom &&
    rest.length > 0 &&
    rest.every(({ type, modifiedLineNumber }, index) => type === 'added' && modifiedLineNumber === index + 1);
  const hunks: Hunk[] = [];
  let [nextOld, nextNew] = [0, 0];
  for (const { type, content, originalLineNumber, modifiedLineNumber } of isNewFile ? rest : all) {
    // Unchanged lines may be left out, which shows as a jump in the numbers.
    const skipped =
      type === 'added'
        ? (whole(modifiedLineNumber) ?? nextNew) - nextNew
        : (whole(originalLineNumber) ?? nextOld) - nextOld;
    const line = (type === 'added' ? '+' : type === 'removed' ? '-' : ' ') + (string(content) ?? '');
    const last = hunks.at(-1);
    [nextOld, nextNew] = [nextOld + Math.max(0, skipped), nextNew + Math.max(0, skipped)];
    if (last && skipped <= 0) last.diff += `\n${line}`;
    else hunks.push({ oldStart: nextOld || null, newStart: nextNew || null, diff: line });
    [nextOld, nextNew] = [nextOld + Number(type !== 'added'), nextNew + Number(type !== 'removed')];
  }
  return { hunks, isNewFile };
}

const isUriOf = (uri: unknown, path: string): boolean => pathKey(placeOfUri(uri)?.project ?? '') === pathKey(path);

/** The entry for a file in one of the chat's tables, which are keyed by URI. */
const entryFor = (table: unknown, path: string): unknown =>
  Object.entries(fields(table)).find(([uri]) => isUriOf(uri, path))?.[1];

/** NaN where there is no bubble, or it has no time. */
const msOf = (bubble: Fields | undefined): number => Date.parse(timeOfBubble(bubble ?? {}) ?? '');

/** Finds the text before and after each edit of one chat, from the best source that has it. */
export class EditSources {
  constructor(
    private readonly composer: Fields,
    private readonly bubbles: Fields[],
    /** The file that each bubble edits, or null. */
    private readonly editedPaths: (string | null)[],
    private readonly row: (key: string) => string | null,
    private readonly sideStores: SideStores | null,
  ) {}

  private original(path: string): { text: string | undefined; isNew: boolean } {
    const { content, contentKey, isNewlyCreated } = fields(entryFor(this.composer.originalFileStates, path));
    const stored =
      string(content) ??
      (/^(?:ofsContent:|composer\.content\.)/.test(asText(contentKey))
        ? this.row(asText(contentKey))
        : this.row(`ofsContent:${this.composer.composerId}:file://${encodeURI(path)}`));
    return { text: isNewlyCreated ? '' : stored || undefined, isNew: !!isNewlyCreated };
  }

  private content(key: unknown): Content {
    if (typeof key !== 'string' || !key.startsWith('composer.content.')) return undefined;
    return EMPTY_CONTENT.test(key) ? '' : (this.row(key) ?? undefined);
  }

  private rebuilt({ index, path }: EditCall): [Content, Content] {
    const blocks = entryFor(this.composer.codeBlockData, path);
    const block = Object.values(Array.isArray(blocks) ? blocks : fields(blocks))
      .map(fields)
      .find(({ bubbleId }) => bubbleId === this.bubbles[index]?.bubbleId);
    const diff =
      block && (block.diffId ? objectIn(this.row(`codeBlockDiff:${this.composer.composerId}:${block.diffId}`)) : block);
    const { text } = diff ? this.original(path) : {};
    return [withLineEdits(text, diff?.originalModelDiffWrtV0), withLineEdits(text, diff?.newModelDiffWrtV0)];
  }

  private isOnlyEdit({ index, path }: EditCall, start: number, end: number): boolean {
    return this.editedPaths.every((other, at) => at === index || at < start || at >= end || other !== path);
  }

  /** The file at the restore points on either side of the call. */
  private betweenCheckpoints(call: EditCall): [Content, Content] {
    const start = this.bubbles.findLastIndex((bubble, at) => at <= call.index && bubble.checkpointId);
    const end = this.bubbles.findIndex((bubble, at) => at > call.index && bubble.checkpointId);
    if (start < 0 || end < 0 || !this.isOnlyEdit(call, start, end)) return [undefined, undefined];
    const { text } = this.original(call.path);
    const stateAt = (at: number): Content => {
      const checkpoint = objectIn(
        this.row(`checkpointId:${this.composer.composerId}:${this.bubbles[at]?.checkpointId}`),
      );
      const file = records(checkpoint?.files).find(({ uri }) => isUriOf(uri, call.path));
      // A checkpoint lists only the files that the chat had changed by then.
      if (!file)
        return checkpoint && at === start && this.editedPaths.indexOf(call.path) === call.index ? text : undefined;
      return withLineEdits(text, file.originalModelDiffWrtV0);
    };
    return [stateAt(start), stateAt(end)];
  }

  private whole(call: EditCall, [before, after]: [Content, Content]): RecordedEdit[] | undefined {
    if (typeof before !== 'string' || typeof after !== 'string') return undefined;
    // Creating and replacing share one tool, and differ only in there being no text before.
    const isNew = before === '' && this.editedPaths.indexOf(call.path) === call.index;
    return [wholeFileEdit(call.path, isNew ? null : before, after)];
  }

  /** An older snapshot may predate a pull or a shell command, whose changes would pass for this edit's. */
  private sinceUnseenChange({ index }: EditCall): number {
    const shell = this.bubbles.findLast(
      (bubble, at) => at < index && kindOf(asText(fields(bubble.toolFormerData).name)) === 'shell',
    );
    const prompt = this.bubbles.findLast((bubble, at) => at < index && bubble.type === 1);
    return Math.max(msOf(prompt) - RECENT_SAVE_MS, shell ? msOf(shell) : 0);
  }

  private fromSideStores(call: EditCall): Found {
    const between = this.betweenCheckpoints(call);
    const checkpointed = between[0] === between[1] ? undefined : this.whole(call, between);
    if (checkpointed)
      return { edits: checkpointed, outputNote: 'The diff is between the checkpoints before and after this step.' };
    const start = msOf(this.bubbles[call.index]);
    const next = this.bubbles.slice(call.index + 1).find((bubble) => msOf(bubble) > start);
    const alone = next?.type !== 1 && this.isOnlyEdit(call, call.index, this.bubbles.indexOf(next ?? {}));
    const saved =
      next && alone && this.sideStores?.savedBetween(call.path, this.sinceUnseenChange(call), start, msOf(next));
    if (saved)
      return {
        edits: this.whole(call, saved),
        outputNote: 'The diff is of the one save in the editor’s local history during this step.',
      };
    const prompt = this.bubbles.findLastIndex((bubble, at) => at < call.index && bubble.type === 1);
    const nextPrompt = this.bubbles.findIndex((bubble, at) => at > call.index && bubble.type === 1);
    const requestId =
      this.isOnlyEdit(call, prompt, nextPrompt < 0 ? this.bubbles.length : nextPrompt) &&
      string(this.bubbles[prompt]?.requestId);
    const hunks = (requestId && this.sideStores?.addedByRequest(requestId, call.path)) || [];
    if (!hunks.length) return { outputNote: 'Cursor did not record the text of this edit.' };
    return {
      edits: [{ edit: { path: call.path, action: 'modify', hunks }, content: {} }],
      outputNote: 'From a checkpoint, which keeps only the added lines.',
    };
  }

  find(call: EditCall, applied: boolean): Found {
    const { name, path, args, result, additional } = call;
    if (/^delete/.test(name))
      return { edits: [deletion(path, string(result.prevContent ?? result.contentsBeforeEdit) ?? undefined)] };
    const recorded =
      this.whole(call, [this.content(result.beforeContentId), this.content(result.afterContentId)]) ??
      call.binary ??
      this.whole(call, [string(result.contentsBeforeEdit), string(result.contentsAfterEdit)]);
    if (recorded) return { edits: recorded };

    const precomputed = precomputedHunks(additional.precomputedDiff);
    const hunks = precomputed.hunks.length ? precomputed.hunks : chunkHunks(fields(result.diff).chunks);
    const spelledOut = editsFromArguments(name, args);
    const rebuilt = applied ? this.whole(call, this.rebuilt(call)) : undefined;
    if (hunks.length && spelledOut.length <= 1) {
      // The hunks are shown as recorded. Whole files, where another source has them, serve the net diff.
      const { edit, content } = hunkEdit(path, hunks);
      const isNew =
        precomputed.isNewFile || (this.original(path).isNew && this.editedPaths.indexOf(path) === call.index);
      const after = this.content(result.afterContentId);
      edit.action = isNew ? 'create' : 'modify';
      const known = rebuilt?.[0]?.content ?? (after === undefined ? (spelledOut[0]?.content ?? content) : { after });
      return { edits: [{ edit, content: known }] };
    }
    if (spelledOut.length) return { edits: spelledOut.length === 1 && rebuilt ? rebuilt : spelledOut };
    if (rebuilt) return { edits: rebuilt };
    const after = this.content(result.afterContentId);
    if (typeof after === 'string')
      return { edits: [wholeFileEdit(path, result.beforeContentId ? undefined : null, after)] };
    // A call's code block holds the whole new file, unless it is the model's abridged sketch.
    const block = string(records(this.bubbles[call.index]?.codeBlocks)[0]?.content);
    if (block && block !== args.code_edit && !/\.\.\. ?existing/.test(block))
      return { edits: [wholeFileEdit(path, undefined, block)] };
    return applied ? this.fromSideStores(call) : {};
  }
}
