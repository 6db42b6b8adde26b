/** Narrowing for outside data: each gives an empty value for anything of another shape. */

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const fields = (value: unknown): Fields => (isFields(value) ? value : {});

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const records = (value: unknown): Fields[] => list(value).filter(isFields);

export const strings = (value: unknown): string[] => list(value).filter((each) => typeof each === 'string');

export const string = (value: unknown): string | null => (typeof value === 'string' ? value : null);

export const whole = (value: unknown): number | null =>
  typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? Math.round(value) : null;

/** Whether two facts may be the same, where null is one that was not recorded. */
export const agree = (a: string | null, b: string | null): boolean => a === null || b === null || a === b;

/** A time that needs no parsing to be known as real. */
const CANONICAL_TIME = /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const YEAR_10000 = 253_402_300_800_000;

/** An ISO time in UTC, from an ISO string or epoch milliseconds. */
export function isoTime(value: unknown): string | null {
  if (typeof value === 'string' && CANONICAL_TIME.test(value)) return value;
  const ms = typeof value === 'string' && /^\d{4}-/.test(value) ? Date.parse(value) : value;
  if (typeof ms !== 'number' || !(ms > 0 && ms < YEAR_10000)) return null;
  return new Date(ms).toISOString();
}

/** The value of a JSON text, or undefined if it is not one. */
export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
