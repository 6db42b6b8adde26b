import { baseName, type SessionEvent, type ToolOf } from '@vibe-replay/model';

/** A command that writes to files which it names somewhere in its text. */
const WRITER =
  /\b(?:tee|(?:sed|perl) -\w*i|git apply|patch -p\d|Out-File|(?:Set|Add)-Content|[wW]rite\w*\()|\.write_\w+\(/;
const REDIRECT = /(?<![\d&=<>-])>>? *(?:"([^"\n]+)"|'([^'\n]+)'|([^\s;&|<>()]+))/g;
const SEPARATOR = /[^\p{L}\p{N}_.@+-]+/u;
const FILE_NAME = /^(?:.*\.[A-Za-z]\w{0,9}|[A-Z][a-z]+file)$/;

export const nameOf = (path: string): string => baseName(path).toLowerCase();

/**
 * The names of the files that a command may have written its own text to, in lower case, other than those
 * whose whole content is known. This says little until the same lines turn up in such a file.
 */
export function namesWrittenBy({ command, edits = [] }: ToolOf<'shell'>): string[] {
  const targets = [...command.matchAll(REDIRECT)].map(([, double, single, bare = '']) => double ?? single ?? bare);
  const named = WRITER.test(command) ? command.split(SEPARATOR).filter((word) => FILE_NAME.test(word)) : [];
  const names = [...targets.filter((target) => !target.startsWith('/dev/')), ...named];
  const known = edits
    .filter(({ action, hunks }) => action !== 'modify' && hunks.length)
    .map(({ path }) => nameOf(path));
  return [...new Set(names.map(nameOf))].filter((name) => !known.includes(name));
}

/** The plan that a step proposed, or the brief that it gave or got. A person's own prompt is neither. */
export function planIn(event: SessionEvent): string | null {
  if (event.type === 'prompt') return event.delegated ? event.text : null;
  if (event.type === 'subagent') return event.brief;
  if (event.type !== 'tool') return null;
  return event.kind === 'plan' ? event.plan : event.kind === 'agent' ? event.brief : null;
}
