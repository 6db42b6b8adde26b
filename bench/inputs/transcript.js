import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';

const CONTEXT = 3;

/** A recorded hunk that puts `added` in place of `count` lines. */
export function hunkOf(lines, at, count, added) {
  const above = lines.slice(Math.max(0, at - CONTEXT), at);
  const below = lines.slice(at + count, at + count + CONTEXT);
  const signed = (sign, each) => each.map((line) => sign + line);
  const start = at - above.length + 1;
  const context = above.length + below.length;
  return {
    oldStart: start,
    oldLines: context + count,
    newStart: start,
    newLines: context + added.length,
    lines: [
      signed(' ', above),
      signed('-', lines.slice(at, at + count)),
      signed('+', added),
      signed(' ', below),
    ].flat(),
  };
}

export const fileOf = (lines) => `${lines.join('\n')}\n`;

/** Writes a session as Claude Code does, with each text in as many places as it keeps it. */
export class Transcript {
  bytes = 0;
  #leaf = null;
  #time;
  #descriptor;

  /** `pathOf` is given the session's id. */
  constructor(text, cwd, pathOf) {
    this.text = text;
    this.cwd = cwd;
    this.id = text.uuid();
    this.#time = Date.UTC(2026, 0, 1) + text.below(180 * 86_400) * 1000;
    mkdirSync(dirname(pathOf(this.id)), { recursive: true });
    this.#descriptor = openSync(pathOf(this.id), 'w');
  }

  #put(type, fields) {
    const uuid = this.text.uuid();
    this.#time += 200 + this.text.below(4000);
    const record = {
      parentUuid: this.#leaf,
      isSidechain: false,
      userType: 'external',
      cwd: this.cwd,
      sessionId: this.id,
      version: '2.1.40',
      gitBranch: 'main',
      type,
      ...fields,
      uuid,
      timestamp: new Date(this.#time).toISOString(),
    };
    this.#leaf = uuid;
    this.bytes += writeSync(this.#descriptor, `${JSON.stringify(record)}\n`);
  }

  #answer(block) {
    const { text } = this;
    const usage = {
      input_tokens: text.below(10),
      cache_creation_input_tokens: text.below(3000),
      cache_read_input_tokens: 20_000 + text.below(100_000),
      output_tokens: text.size(20, 2000),
      service_tier: 'standard',
    };
    const message = { model: 'claude-sonnet-4-5', id: `msg_${text.hex(24)}`, type: 'message', role: 'assistant' };
    this.#put('assistant', { message: { ...message, content: [block], usage }, requestId: `req_${text.hex(24)}` });
  }

  prompt(content) {
    this.#put('user', { message: { role: 'user', content } });
  }

  reply(text) {
    this.#answer({ type: 'text', text });
  }

  think(thinking) {
    this.#answer({ type: 'thinking', thinking, signature: this.text.hex(600) });
  }

  call(name, input, output, toolUseResult, isError = false) {
    const id = `toolu_${this.text.hex(24)}`;
    this.#answer({ type: 'tool_use', id, name, input });
    for (const hookEvent of ['PreToolUse', 'PostToolUse']) {
      const data = { type: 'hook_progress', hookEvent, hookName: `${hookEvent}:${name}`, command: 'callback' };
      this.#put('progress', { data, parentToolUseID: id, toolUseID: id });
    }
    const result = { tool_use_id: id, type: 'tool_result', content: output, is_error: isError };
    this.#put('user', { message: { role: 'user', content: [result] }, toolUseResult });
  }

  shell(command, stdout, hasFailed = false) {
    const input = { command, description: this.text.phrase(4) };
    if (hasFailed) this.call('Bash', input, `Exit code 1\n${stdout}`, `Error: Exit code 1\n${stdout}`, true);
    else this.call('Bash', input, stdout, { stdout, stderr: '', interrupted: false, isImage: false });
  }

  read(path, lines) {
    const filePath = `${this.cwd}/${path}`;
    const shown = [...lines, ''];
    const file = { filePath, content: fileOf(lines), numLines: shown.length, startLine: 1, totalLines: shown.length };
    const numbered = shown.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join('\n');
    this.call('Read', { file_path: filePath }, numbered, { type: 'text', file });
  }

  /** Without `before`, the file is new. */
  write(path, lines, before, structuredPatch = []) {
    const [filePath, content] = [`${this.cwd}/${path}`, fileOf(lines)];
    const [type, originalFile] = before ? ['update', fileOf(before)] : ['create', null];
    const result = { type, filePath, content, structuredPatch, originalFile };
    this.call('Write', { file_path: filePath, content }, `File written at: ${filePath}`, result);
  }

  /** Replaces a few of `lines`, there too. */
  edit(path, lines) {
    const filePath = `${this.cwd}/${path}`;
    const at = this.text.below(Math.floor(lines.length / 10)) * 10 + 1;
    const count = 3 + this.text.below(5);
    const added = [lines[at], ...this.text.many(this.text.size(3, 30), () => this.text.statement())];
    const [oldString, newString] = [lines.slice(at, at + count).join('\n'), added.join('\n')];
    const structuredPatch = [hunkOf(lines, at, count, added)];
    const result = { filePath, oldString, newString, originalFile: fileOf(lines), structuredPatch, replaceAll: false };
    const input = { file_path: filePath, old_string: oldString, new_string: newString };
    this.call('Edit', input, `The file ${filePath} has been updated successfully.`, result);
    lines.splice(at, count, ...added);
  }

  /** The last words are in no other text. */
  close() {
    this.prompt('Wrap up');
    this.reply('ENDMARKER all done');
    closeSync(this.#descriptor);
  }
}
