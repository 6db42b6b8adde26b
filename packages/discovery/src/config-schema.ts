import { messageOf } from '@vibe-replay/model';
import { check } from '@vibe-replay/model/schema';
import * as z from 'zod';
import type { Config } from './config.ts';

const rate = z.number().nonnegative();

const price = z.strictObject({
  input: rate,
  output: rate,
  cacheRead: rate.optional(),
  cacheWrite: rate.optional(),
  cacheWrite1h: rate.optional(),
  fast: rate.optional(),
});

const texts = z.array(z.string().min(1)).default([]);

const pattern = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    try {
      new RegExp(source);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

const redact = z
  .strictObject({ literals: texts, patterns: z.array(pattern).default([]), exceptions: texts })
  .prefault({});

export const checkConfig = (value: unknown): Config =>
  check(
    z.object({
      archive: z.string().min(1).optional(),
      roots: z.array(z.string().min(1)).optional(),
      prices: z.record(z.string(), price).default({}),
      redact,
    }),
    value,
  );
