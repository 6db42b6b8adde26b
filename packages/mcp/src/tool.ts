import type { ToolAnnotations } from '@modelcontextprotocol/server';
import { SOURCES } from '@vibe-replay/discovery';
import * as z from 'zod';
import type { Call } from './call.ts';
import type { Reply } from './reply.ts';

export interface Tool {
  name: string;
  title: string;
  description: string;
  annotations: ToolAnnotations;
  inputSchema: z.ZodObject;
  /** The SDK has checked `input` against the schema. */
  run(input: unknown, call: Call): Promise<Reply>;
}

interface Definition<Shape extends z.ZodRawShape> extends Pick<Tool, 'name' | 'title' | 'description'> {
  /** Left out for a tool that only reads. */
  writes?: Pick<ToolAnnotations, 'destructiveHint' | 'idempotentHint'>;
  parameters: Shape;
  run(input: z.output<z.ZodObject<Shape>>, call: Call): Promise<Reply>;
}

const outputMode = z.enum(['json', 'compact-json']).default('json').describe('compact-json has no indentation');

export function defineTool<Shape extends z.ZodRawShape>({ parameters, writes, ...tool }: Definition<Shape>): Tool {
  return {
    ...tool,
    annotations: { readOnlyHint: !writes, openWorldHint: false, ...writes },
    // Strict, since a misspelt filter that was ignored would give a wrong answer.
    inputSchema: z.strictObject({ ...parameters, outputMode }),
  };
}

const LONGEST_TEXT = 1000;
const MOST_TEXTS = 50;

export const text = z.string().max(LONGEST_TEXT);
export const required = text.trim().min(1);
export const texts = z.array(required).max(MOST_TEXTS).default([]);
export const flag = (initial: boolean, description: string) => z.boolean().default(initial).describe(description);
export const count = (initial: number, most: number) => z.number().int().min(1).max(most).default(initial);

export const conversationId = required.describe('The id of a conversation, its first characters, or "latest"');
export const projectPath = text.optional().describe('Only this project: its absolute path, or part of its name');
export const repositoryPath = text
  .optional()
  .describe("The repository's absolute path, or part of its name. Needed only if it is not found without");
export const source = text
  .optional()
  .describe(`Only this assistant's conversations: ${SOURCES.map(({ name }) => name).join(', ')}`);
export const dates = {
  startDate: text.optional().describe('Last active on or after this local day, YYYY-MM-DD'),
  endDate: text.optional().describe('Last active on or before this local day, YYYY-MM-DD'),
};
export const cursorLike = (pattern: RegExp) =>
  text
    .regex(pattern, 'Give the nextCursor of the previous reply')
    .optional()
    .describe('The nextCursor of the previous reply, with the other parameters unchanged');
export const cursor = cursorLike(/^\d{0,9}$/);
