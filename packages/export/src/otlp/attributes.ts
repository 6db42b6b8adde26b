import {
  baseName,
  costShare,
  inputOf,
  modelKey,
  pathKey,
  type Session,
  statsOf,
  type ToolCall,
  type Usage,
  wentWrong,
  withoutWorktree,
} from '@vibe-replay/model';
import { type Attributes, hexId } from './json.ts';

// What is written without `--content`: numbers, flags, and names that a program chose.

/** A model can put anything where a tool's name belongs, and a session's id can be a file's name. */
export const identifier = (text: string): string | null => (/^[\w.:-]{1,128}$/.test(text) ? text : null);

export const displayName = (text: string): string | null => (/^[\w .:@()[\]+-]{1,128}$/.test(text) ? text : null);

/** Without what precedes a slash, which can be a folder, or an ARN with an account's number. */
export const modelName = (model: string | null): string | null => displayName(baseName(model ?? ''));

export const toolName = (call: ToolCall): string => identifier(call.name) ?? call.kind;

const MAKERS: [RegExp, string][] = [
  [/^claude/, 'anthropic'],
  [/^(?:gpt|codex|o\d)/, 'openai'],
  [/^gemini/, 'gcp.gen_ai'],
  [/^grok/, 'x_ai'],
  [/^deepseek/, 'deepseek'],
  [/^(?:mistral|codestral|devstral)/, 'mistral_ai'],
];

/** Sessions do not say who served a request, so this is the model's maker. */
export function providerOf(model: string | null | undefined): string {
  const key = modelKey(modelName(model ?? null) ?? '');
  return MAKERS.find(([pattern]) => pattern.test(key))?.[1] ?? 'unknown';
}

/** By the folder's name alone, which is the same in everybody's checkout. */
const projectId = (project: string): string => hexId(8, baseName(pathKey(withoutWorktree(project))));

export const sessionAttributes = ({ id, source, project }: Session): Attributes => ({
  'gen_ai.conversation.id': identifier(id) ?? hexId(16, id),
  'vibe_replay.source': identifier(source),
  'vibe_replay.project.id': project && projectId(project),
});

/** Gives a function, since a request's cost can be a share of its session's. */
export function requestAttributes(session: Session): (request: Usage) => Attributes {
  const { costBasis, costUsd } = statsOf(session);
  const shareOf = costBasis === 'client' ? costShare(costUsd ?? 0, session.usage) : null;
  return (request) => {
    const cost = shareOf ? shareOf(request) : request.costUsd;
    return {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': providerOf(request.model),
      'gen_ai.request.model': modelName(request.model),
      'gen_ai.response.id': identifier(request.id),
      'gen_ai.usage.input_tokens': inputOf(request),
      'gen_ai.usage.output_tokens': request.output,
      'gen_ai.usage.cache_read.input_tokens': request.cacheRead,
      'gen_ai.usage.cache_creation.input_tokens': request.cacheWrite,
      'vibe_replay.cost.usd': cost === null ? null : { double: cost },
      'vibe_replay.cost.basis': cost === null ? null : shareOf ? 'client' : 'prices',
    };
  };
}

export const toolAttributes = (call: ToolCall): Attributes => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': toolName(call),
  'gen_ai.tool.call.id': identifier(call.id),
  'vibe_replay.tool.kind': call.kind,
  'vibe_replay.tool.outcome': call.outcome,
  'process.exit.code': call.kind === 'shell' ? call.exitCode : null,
  'error.type': wentWrong(call) ? call.outcome : null,
});
