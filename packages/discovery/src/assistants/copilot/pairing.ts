import { type Fields, fields, isFields, isoTime, parseJson, pathKey, records, string } from '@vibe-replay/model';
import { pathOfUri } from '../../kit/places.ts';
import { messageText, type Tool, toolOf } from './tools.ts';

/** A call as the model made it. These are saved when a turn ends, and never for a sub-agent. */
export interface Asked {
  id: string;
  index: number;
  name: string;
  tool: Tool;
  args: unknown;
  result: unknown;
  time: string | null;
}

export function askedCalls(metadata: Fields): Asked[] {
  return records(metadata.toolCallRounds)
    .flatMap((round) => records(round.toolCalls).map((call) => ({ call, time: isoTime(round.timestamp) })))
    .map(({ call, time }, index) => {
      const [id, name] = [string(call.id) ?? '', string(call.name) || 'unknown'];
      const args = parseJson(string(call.arguments)) ?? call.arguments;
      return { id, index, name, tool: toolOf(name), args, result: fields(metadata.toolCallResults)[id], time };
    });
}

/** What the part that showed a call gives away of its arguments. */
export function shownArguments(part: Fields): Fields {
  const shown = fields(part.toolSpecificData);
  const whole = shown.rawInput ?? parseJson(string(fields(part.resultDetails).input));
  if (isFields(whole)) return whole;
  const command = string(fields(shown.commandLine).original ?? shown.command);
  if (command !== null) return { command };
  const [uri] = Object.values(fields(fields(part.invocationMessage).uris));
  if (uri) return { filePath: pathOfUri(uri) };
  const message = messageText(part.invocationMessage) || messageText(part.pastTenseMessage);
  return message ? { message } : {};
}

const subjectOf = ({ command, filePath }: Fields): string => string(command)?.trim() ?? pathKey(pathOfUri(filePath));

/**
 * Finds the model's call for each part that showed one. Recent versions give both one id. In older ones only the
 * order and the tool agree, and a call that was refused before it ran has no part.
 */
export function pair(parts: Fields[], asked: Asked[]): Map<Fields, Asked> {
  const pairs = new Map<Fields, Asked>();
  const waiting = new Set(asked);
  const pairBy = (testFor: (part: Fields, tool: Tool) => (call: Asked) => boolean): void => {
    for (const part of parts.filter((each) => !pairs.has(each))) {
      const call = [...waiting].find(testFor(part, toolOf(string(part.toolId) ?? '')));
      if (call && waiting.delete(call)) pairs.set(part, call);
    }
  };
  pairBy((part) => (call) => call.id.split('__vscode-')[0] === part.toolCallId || call.id === part.toolCallId);
  pairBy((part, { name }) => {
    const subject = subjectOf(shownArguments(part));
    return (call) => !!subject && call.tool.name === name && subjectOf(fields(call.args)) === subject;
  });
  pairBy((_, tool) => (call) => call.tool.name === tool.name);
  // A tool that is not in our table may have two unrelated names.
  const isUnlisted = ({ kind }: Tool): boolean => kind === 'other' || kind === 'mcp';
  pairBy((_, tool) => (call) => isUnlisted(tool) && isUnlisted(call.tool));
  return pairs;
}
