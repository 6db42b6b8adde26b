import { messageOf } from '@vibe-replay/model';
import { check } from '@vibe-replay/model/schema';
import { visit } from 'jsonc-parser/lib/esm/main.js';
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

/** JSON reads `\b` as a backspace and `\t` as a tab, so that `"\bACME\b"` or `"CORP\tom"` would never match. */
const without = (controls: RegExp): z.ZodString =>
  z
    .string()
    .min(1)
    .superRefine((text, context) => {
      const control = controls.exec(text)?.[0];
      if (!control) return;
      const written = JSON.stringify(control).slice(1, -1);
      const message = `JSON reads ${written} as a control character. For a backslash, write two: \\${written}`;
      context.addIssue({ code: 'custom', message });
    });

/** A literal can have several lines. */
const texts = z.array(without(/[\0-\t\v\f\x0e-\x1f]|\r(?!\n)/)).default([]);

const path = without(/[\0-\x1f]/);

/** A tab or a line break means the same to a pattern with one backslash as with two. */
const pattern = without(/[\0-\x08\v\f\x0e-\x1f]/).superRefine((source, context) => {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) });
  }
});

const redact = z
  .strictObject({ literals: texts, patterns: z.array(pattern).default([]), exceptions: texts })
  .prefault({});

const config = z.strictObject({
  archive: path.optional(),
  roots: z.array(path).optional(),
  prices: z.record(z.string(), price).default({}),
  redact,
});

/** `JSON.parse` keeps the last of two equal keys, and drops the first one's rules without a word. */
function refuseRepeatedKeys(json: string): void {
  const seen = new Set<string>();
  visit(json, {
    onObjectProperty(key, _offset, _length, line, _column, parents) {
      const keys = [...parents(), key];
      const place = JSON.stringify(keys);
      if (seen.has(place)) throw new Error(`${keys.join('.')}: this key is given again on line ${line + 1}`);
      seen.add(place);
    },
  });
}

export function parseConfig(json: string): Config {
  const value: unknown = JSON.parse(json);
  refuseRepeatedKeys(json);
  return check(config, value);
}
