import { type Fields, parseJson } from '@vibe-replay/model';
import { kindOf } from '../tools/tools.ts';
import type { Message } from './messages.ts';

/** Arguments that hold a whole file or script. Inside one, few lines can start another argument. */
const FOLLOWERS: Record<string, string> = {
  contents: 'path file_path',
  code_edit: 'target_file instructions',
  patch: 'file_path',
  patch_content: 'file_path',
  old_string: 'new_string path file_path replace_all',
  new_string: 'old_string path file_path replace_all',
  command: 'description explanation working_directory is_background required_permissions block_until_ms timeout',
  prompt: 'description subagent_type model readonly resume attachments run_in_background',
  plan: 'name overview todos',
};

/** A value continues on unindented, unescaped lines, so it ends only at an argument that may come after it. */
function argumentsOf(name: string, lines: string[]): Fields {
  const values = new Map<string, string[]>();
  let current = '';
  for (const line of lines) {
    const [opening = '', key = ''] = /^ {2}([\w-]+):(?: |$)/.exec(line) ?? [];
    const followers = Object.hasOwn(FOLLOWERS, current) ? FOLLOWERS[current]?.split(' ') : undefined;
    if (key && !values.has(key) && (followers?.includes(key) ?? true)) {
      current = key;
      values.set(key, [line.slice(opening.length)]);
    } else if (values.has(current)) values.get(current)?.push(line);
    else values.set(current, [line]);
  }
  return Object.fromEntries(
    [...values].map(([key, value]) => {
      const text = value.join('\n');
      const isData = !Object.hasOwn(FOLLOWERS, key) && key !== 'pattern' && /^(?:\[|true$|false$|\d+$)/.test(text);
      return [key || (kindOf(name) === 'edit' ? 'patch' : 'input'), isData ? (parseJson(text) ?? text) : text];
    }),
  );
}

/**
 * `[Thinking]` has no end mark. Its paragraphs are set apart by blank lines while the reply follows after a
 * single newline, so the reply is taken to start at the first sentence that directly follows another.
 */
function splitThinking(text: string): Fields[] {
  const boundary = /(?<=[.:!?)`])\n(?=[A-Z][a-z' ]|#+ |\*\*[A-Z])/.exec(
    text.replace(/```[\s\S]*?```/g, (code) => ' '.repeat(code.length)),
  );
  const end = boundary?.index ?? text.length;
  return [
    { type: 'thinking', text: text.slice(0, end) },
    { type: 'text', text: text.slice(end + 1) },
  ];
}

function proseBlocks(text: string): Fields[] {
  return text.split(/^(?=\[Thinking\] |<think>)/m).flatMap((part) => {
    if (part.startsWith('[Thinking] ')) return splitThinking(part.slice('[Thinking] '.length));
    const [, thinking = '', reply = part] = /^<think>([\s\S]*?)(?:<\/think>([\s\S]*))?$/.exec(part) ?? [];
    return [
      { type: 'thinking', text: thinking.trim() },
      { type: 'text', text: thinking && reply === part ? '' : reply.trim() },
    ];
  });
}

function assistantBlocks(lines: string[]): Fields[] {
  const sections: { marker?: string; name: string; lines: string[] }[] = [{ name: '', lines: [] }];
  for (const line of lines) {
    const [, marker, name = ''] = /^\[Tool (call|result)\](?: (\S+))?$/.exec(line) ?? [];
    if (marker) sections.push({ marker, name, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections.flatMap(({ marker, name, lines: body }, index) => {
    if (marker !== 'call') return proseBlocks(body.join('\n').trim());
    // One blank line sets a batch of calls apart from its results.
    const isLast = sections[index + 1]?.marker !== 'call';
    return [
      { type: 'tool_use', name, input: argumentsOf(name, isLast && body.at(-1) === '' ? body.slice(0, -1) : body) },
    ];
  });
}

/** The messages of a `.txt` transcript. File contents can imitate any marker, so this is a best effort. */
export function textMessages(text: string): Message[] {
  const lines = text.split(/\r?\n/);
  const messages: { id: string; role: string; lines: string[] }[] = [];
  let inQuery = false;
  lines.forEach((line, index) => {
    // A real marker follows a blank line, is outside any prompt, and is not a YAML key with lines nested below.
    const isMarker = /^(?:user|assistant):$/.test(line) && !lines[index - 1] && !inQuery;
    const opensMessage = isMarker && !/^ {2,}\w/.test(lines[index + 1] ?? '');
    if (opensMessage) messages.push({ id: `line${index + 1}`, role: line.slice(0, -1), lines: [] });
    else messages.at(-1)?.lines.push(line);
    if (messages.at(-1)?.role === 'user' && line.includes('user_query>'))
      inQuery = line.lastIndexOf('<user_query>') > line.lastIndexOf('</user_query>');
  });
  return messages.map(({ id, role, lines: body }) => ({
    id,
    value: { role, content: role === 'user' ? body.join('\n') : assistantBlocks(body) },
  }));
}
