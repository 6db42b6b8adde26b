import * as z from 'zod';
import { EVIDENCE, FILE_STATUSES, REVIEW_VERSION, type Review } from './types.ts';

const text = z.string();
const count = z.int().nonnegative();
const sha = text.regex(/^[0-9a-f]{40,64}$/);
const mode = text.regex(/^[0-7]{6}$/).nullable();

const range = z.object({
  from: count,
  to: count,
  commit: sha.nullable(),
  sessionId: text.nullable(),
  step: text.regex(/^\d+(\.\d+)*$/).nullable(),
  evidence: z.enum(EVIDENCE).nullable(),
});

const file = z.object({
  path: text,
  oldPath: text.nullable(),
  status: z.enum(FILE_STATUSES),
  oldMode: mode,
  mode,
  binary: z.boolean(),
  generated: z.boolean(),
  added: count,
  removed: count,
  lines: z.array(range),
  hunks: z.array(z.object({ oldStart: count, newStart: count, diff: text })),
});

const commit = z.object({
  sha,
  subject: text,
  body: text,
  author: text,
  time: z.iso.datetime(),
  isMerge: z.boolean(),
  sessionIds: z.array(text),
});

export const reviewSchema: z.ZodType<Review> = z.object({
  version: z.literal(REVIEW_VERSION),
  title: text,
  range: text,
  base: sha.nullable(),
  head: sha,
  commits: z.array(commit),
  files: z.array(file),
  notes: z.array(text),
  masked: z.object({ secrets: count, emails: count, homes: count, logins: count }).nullable(),
});
