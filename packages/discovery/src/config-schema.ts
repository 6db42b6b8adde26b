import type { PriceOverrides } from '@vibe-replay/model';
import { check } from '@vibe-replay/model/schema';
import * as z from 'zod';

const rate = z.number().nonnegative();

const price = z.strictObject({
  input: rate,
  output: rate,
  cacheRead: rate.optional(),
  cacheWrite: rate.optional(),
  cacheWrite1h: rate.optional(),
  fast: rate.optional(),
});

export const checkConfig = (value: unknown): { prices: PriceOverrides } =>
  check(z.object({ prices: z.record(z.string(), price).default({}) }), value);
