import type { SessionEvent } from '../../session/types.ts';
import type { Finding } from './rows.ts';

export const CHANGED_CLUSTER = 'Changed a cluster with';

/** Servers name these tools after the commands that they stand for. */
const CLUSTER_TOOL = /(kubectl|helm)[_-](apply|create|delete|patch|scale|install|upgrade|uninstall)$/;

/** The first verb in a name decides, so `get_update_status` only reads. */
const VERB =
  /\b(?:(create|update|delete|set|apply)|get|list|read|find|fetch|query|show|describe|check|validate|preview)\b/;

/** Servers and tools that work on this machine, or on the assistant's own state. */
const LOCAL =
  /\b(?:filesystem|fs|desktop|ide|editor|git|sqlite|local|browser|playwright|puppeteer|chrome|devtools|simulator|memory|memories|notes?|obsidian|search|todos?|tasks?|plan|session|context|summary)\b/;
const FILES = /\b(?:files?|directory|folder|patch|edits?|diff)\b/;
const CODE_HOST = /\bgit(?:hub|lab)\b/;
/** These are the usual way to deliver work, and get no row from the shell either. */
const ROUTINE = /\b(?:(?:pull|merge) request|pr|branch|issue|comment|review)s?\b/;

/** An answer that reports an error, a rehearsal, or a wish to be asked again. */
const NOT_DONE =
  /\berror\b|\bfailed\b|dry.?run(?!\W+false)|confirmation.required|requires?.confirmation|"(?:ok|success)": ?false/i;
/** The rest of an answer is the thing that was changed, which may hold any word. */
const ANSWER_LENGTH = 200;

const wordsOf = (name: string): string =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])|[_.-]+/g, ' ')
    .toLowerCase()
    .replace(/\bgit (?=hub|lab)/, 'git');

function changesRemotely(server: string, tool: string): boolean {
  const words = wordsOf(`${server} ${tool}`);
  if (LOCAL.test(words) || ROUTINE.test(words) || (FILES.test(words) && !CODE_HOST.test(words))) return false;
  return !!VERB.exec(wordsOf(tool))?.[1];
}

/** Successful calls of MCP tools whose names say that they change something beyond the machine. */
export const mcpFindings = (live: SessionEvent[]): Finding[] =>
  live.flatMap((event): Finding[] => {
    if (event.type !== 'tool' || event.kind !== 'mcp' || event.outcome !== 'ok' || event.output === null) return [];
    const { step, name, input, output } = event;
    if (input.dryRun || input.dry_run || NOT_DONE.test(output.slice(0, ANSWER_LENGTH))) return [];
    const [, program, verb] = CLUSTER_TOOL.exec(name) ?? [];
    if (program) return [{ step, kind: 'deploy', text: CHANGED_CLUSTER, name: `${program} ${verb}` }];
    const [tool = '', server] = name.split(/__+/).slice(1).reverse();
    if (!server || !changesRemotely(server, tool)) return [];
    return [{ step, kind: 'deploy', text: `Asked the MCP server ${server} for changes with`, name: tool }];
  });
