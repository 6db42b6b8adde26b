import {
  type Fields,
  type FileEdit,
  fields,
  fileHunks,
  type Hunk,
  type Link,
  list,
  type Outcome,
  parseJson,
  records,
  type SessionBuilder,
  string,
  type ToolCall,
  type ToolOf,
  whole,
} from '@vibe-replay/model';
import { hunkEdit } from '../../../kit/patch.ts';
import { openingTag, tagText, withoutOuterTags } from '../../../kit/tags.ts';
import { countHits, withoutLineNumbers } from '../../../kit/tool-output.ts';
import { millisecondsBetween } from '../../../kit/values.ts';
import { blockText, imageData } from '../records.ts';
import type { FileContents } from './file-contents.ts';
import { restoreSideOutput } from './side-output.ts';
import type { TaskList } from './tasks.ts';
import { editedPath, intendedEdit } from './tools.ts';

/** A result block, with what its line adds. */
export interface Result {
  block: Fields;
  /** `toolUseResult`, which is a string on errors and absent in sub-agents' files. */
  structured: Fields;
  denied: boolean;
  time: string | null;
}

export interface ResultContext {
  builder: SessionBuilder;
  sessionFolder: string;
  tasks: TaskList;
  files: FileContents;
}

const REMINDERS = new Set(['system-reminder']);
const REFUSAL =
  /^(?:The user doesn't want to|\[Request interrupted by user|Permission (?:to use|for this).* denied|Claude requested permissions)/;

export function resultText(content: unknown): string {
  const text =
    string(content) ??
    records(content)
      .flatMap((block) => blockText(block) ?? [])
      .join('\n');
  const error = openingTag(text) === 'tool_use_error' ? tagText(text, 'tool_use_error') : null;
  return error ?? withoutOuterTags(text, REMINDERS);
}

function outcomeOf({ block, denied }: Result, output: string): Outcome {
  if (!block.is_error) return 'ok';
  return denied || REFUSAL.test(output) ? 'rejected' : 'failed';
}

function recordedHunks(patch: unknown): Hunk[] {
  return records(patch).map((hunk) => ({
    oldStart: whole(hunk.oldStart),
    newStart: whole(hunk.newStart),
    diff: list(hunk.lines)
      .filter((line) => typeof line === 'string' && line[0] !== '\\')
      .join('\n'),
  }));
}

function editOf(call: ToolCall, structured: Fields): FileEdit {
  const path = editedPath(call.input);
  const content = string(structured.content) ?? string(call.input.content);
  if (content !== null && (structured.type === 'create' || call.output?.startsWith('File created'))) {
    return { path, action: 'create', hunks: fileHunks('', content) };
  }
  const hunks = recordedHunks(structured.structuredPatch);
  const unchanged = content !== null && structured.originalFile === content;
  return hunks.length || unchanged ? { path, action: 'modify', hunks } : intendedEdit(call.input);
}

/** The client can compare the project's files before and after a command. It gives diffs for only some of them. */
function addRecordedEdits(call: ToolOf<'shell'>, diff: Fields, { contents }: SessionBuilder): void {
  const pathsIn = (value: unknown): string[] => list(value).flatMap((path) => string(path) || []);
  const files = new Map(records(diff.files).map((file) => [string(file.filePath) ?? '', file]));
  const created = new Set(pathsIn(diff.createdFiles));
  const paths = [...new Set([...files.keys(), ...pathsIn(diff.changedFiles), ...created])].filter(Boolean);
  if (!paths.length) return;
  call.edits = paths.map((path) => {
    const file = files.get(path) ?? {};
    const hunks = recordedHunks(file.hunks);
    const action = file.deleted ? 'delete' : file.created || created.has(path) ? 'create' : 'modify';
    const edit: FileEdit = { path, action, hunks, knownBy: hunks.length || file.deleted ? 'diff' : 'name' };
    const lines = records(file.hunks).flatMap((hunk) => list(hunk.lines));
    const endsOpen = lines.some((line) => string(line)?.startsWith('\\'));
    const text = hunks.map((hunk) => hunk.diff.replace(/(?<=^|\n)\+/g, '')).join('\n') + (endsOpen ? '' : '\n');
    if (action === 'create' && hunks.length) contents.record(edit, { after: text });
    else if (!endsOpen) contents.record(edit, hunkEdit(path, hunks).content);
    return edit;
  });
}

const toLinks = (value: unknown): Link[] =>
  records(value).flatMap(({ title, url }) => (typeof url === 'string' ? [{ title: string(title) ?? url, url }] : []));

function answerTo(question: string, structured: Fields, output: string): string | null {
  const answer = fields(structured.answers)[question];
  if (Array.isArray(answer)) return answer.join(', ');
  const quoted = output.split(`"${question}"="`)[1];
  return string(answer) ?? (quoted ? (/^([\s\S]*?)"(?:[,.] |\.?$)/.exec(quoted)?.[1] ?? null) : null);
}

/** The record has a read's text without line numbers. That is taken where the output is just long enough to hold it. */
function recordedRead(output: string, structured: Fields): { text: string; startLine: number } | null {
  const { content, startLine, numLines } = fields(structured.file);
  if (typeof content !== 'string' || typeof startLine !== 'number' || typeof numLines !== 'number') return null;
  const padded = output.length === content.length + numLines * '     1→'.length && output[6] === '→';
  return padded ? { text: content, startLine } : null;
}

function applyDetail(call: ToolCall, { block, structured }: Result, { builder, tasks, files }: ResultContext): void {
  const output = call.output ?? '';
  const ok = call.outcome === 'ok';
  switch (call.kind) {
    case 'shell': {
      files.forgetReads();
      addRecordedEdits(call, fields(structured.bashEditDiff), builder);
      const exit = call.outcome === 'failed' && /^Exit code (-?\d{1,10})(?:\n|$)/.exec(output);
      if (exit) Object.assign(call, { exitCode: Number(exit[1]), output: output.slice(exit[0].length) });
      return;
    }
    case 'read': {
      const file = ok && (recordedRead(output, structured) ?? withoutLineNumbers(output));
      if (file) Object.assign(call, { output: file.text, startLine: file.startLine });
      files.addRead(call, structured);
      return;
    }
    case 'edit': {
      const edit = editOf(call, structured);
      call.edits = [edit];
      if (ok) files.addEdit(call, edit, structured);
      return;
    }
    case 'search':
      if (ok && call.name !== 'LS') call.hits = countHits(output);
      return;
    case 'web':
      call.links = toLinks(block.content);
      call.output = output.replace(/^Links: (\[.*\])\n*/gm, (line, json: string) => {
        const links = toLinks(parseJson(json));
        call.links.push(...links);
        return links.length ? '' : line;
      });
      return;
    case 'agent':
      // The text of the result wraps the report in instructions to the parent.
      if (structured.status === 'async_launched') call.output = null;
      else if (structured.content) call.output = resultText(structured.content);
      return;
    case 'todo':
      tasks.apply(call, structured);
      return;
    case 'plan':
      call.plan = string(structured.plan) ?? call.plan;
      return;
    case 'question':
      for (const question of call.questions) {
        // The user can type a note beside a choice, or in place of one.
        const note = string(fields(fields(structured.annotations)[question.text]).notes);
        const chosen = answerTo(question.text, structured, output);
        const answer = chosen === '(notes only)' ? null : chosen;
        question.answer = note && !answer?.includes(note) ? `${answer ?? ''}\n${note}`.trim() : answer;
      }
  }
}

export function applyResult(call: ToolCall, result: Result, context: ResultContext): void {
  const { content } = result.block;
  call.output = resultText(content);
  call.images = records(content).flatMap((block) => {
    const data = imageData(block);
    return data ? context.builder.addImage(data) : [];
  });
  call.outcome = outcomeOf(result, call.output);
  call.durationMs = millisecondsBetween(call.time, result.time);
  restoreSideOutput(call, result.structured, context.sessionFolder);
  applyDetail(call, result, context);
}
