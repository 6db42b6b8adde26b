// What `export --format json` adds to a stored session. It is derived, so nothing reads it back.
import * as z from 'zod';
import { ATTENTION_KINDS } from '../story/attention/rows.ts';
import { body, count, dollars, header, step, text, tokens } from './schema.ts';
import type { Stats } from './types.ts';

const stats: z.ZodType<Stats> = z.object({
  prompts: count.describe('Typed on the live main thread, mid-turn ones included; commands are not prompts'),
  toolCalls: count.describe('Distinct calls on the live main thread'),
  toolErrors: count.describe('Of those, failed or rejected'),
  tokens: z.object(tokens).nullable().describe('Once per API message, with sub-agents and abandoned branches'),
  costUsd: dollars.describe('An estimate at list prices; null if unknown'),
  costBasis: z.enum(['prices', 'client']).nullable().describe("client: the client's own total stands in"),
  lowerBound: z.boolean().describe('Tokens and cost cover only the requests that were recorded'),
  pricedCostUsd: dollars.describe('The sum over priced requests: a lower bound if some model is unpriced'),
  unpricedModels: z.array(text),
  models: z.array(text).describe('Most output first'),
  activeMs: count.nullable().describe('Elapsed time without idle gaps'),
  elapsedMs: count.nullable(),
});

const quote = z
  .object({
    step,
    text,
    isCut: z.boolean().describe('The step has more than this'),
    hasImage: z.literal(true).optional(),
    afterPaste: text.optional().describe("The user's words after a paste"),
  })
  .nullable();

const commits = z.array(
  z.object({
    step,
    sha: text.nullable(),
    subject: text,
    isUnconfirmed: z.literal(true).optional().describe('Its result was not recorded'),
  }),
);

const task = z.object({
  title: text,
  step,
  lastStep: step,
  asked: quote.describe("The request in its author's words"),
  followUps: z
    .array(quote.unwrap())
    .describe('Its later prompts, but for approvals and for questions that led to nothing'),
  decided: z
    .array(z.object({ step, answer: text, questionStep: step, question: text }))
    .describe('Short answers, each with the question or proposal that it answered'),
  result: quote.describe('The reply that reports the work'),
  callsAfterResult: count.describe('Calls that followed that reply, where its turn did not end on it'),
  turns: z.array(z.object({ step, text })).describe('The prompts that open its turns, shortened'),
  commits,
  files: z.array(text),
  lines: z
    .object({ added: count, removed: count })
    .nullable()
    .describe('Net for a file that only this task changed, and edit by edit for a shared one'),
  calls: count,
  failures: count,
  activeMs: count.nullable(),
  costUsd: dollars.describe('With a share, by tokens, of what belongs to no step'),
});

const overview = z
  .object({
    asked: quote.describe("The first task's request"),
    outcome: quote.describe('The last reply that answers the user'),
    tasks: z.array(task).describe('In order; every step is in one'),
    commits,
    attention: z
      .array(z.object({ step, kind: z.enum(ATTENTION_KINDS), text, otherSteps: z.array(step) }))
      .describe('Facts that a diff does not show, most serious first'),
    housekeeping: z.array(z.object({ step, lastStep: step })).describe('Steps that answer a hook or an automation'),
  })
  .describe('Derived from the rest, and ignored when a file is read back');

/** The JSON Schema of `export --format json`. It allows unknown fields, since later releases add some. */
export function exportJsonSchema(): object {
  return z.toJSONSchema(
    z.object({ ...header, stats, overview: overview.optional(), ...body }).meta({ title: 'vibe-replay session' }),
    {
      io: 'input',
    },
  );
}
