import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { type PriceOverrides, UserError } from '@vibe-replay/model';
import { causeOf, decode, type Host, isMissing, ownFiles } from '@vibe-replay/platform';

export interface Config {
  /** The archive's folder. */
  archive?: string;
  /** Other machines' folders, each as `[LABEL=]DIR`. */
  roots?: string[];
  prices: PriceOverrides;
  redact: { literals: string[]; patterns: string[]; exceptions: string[] };
}

/** A broken link or a folder that cannot be entered may hide rules, so neither counts as no file. */
function isAbsent(path: string): boolean {
  try {
    return !lstatSync(path);
  } catch (error) {
    return isMissing(error);
  }
}

/** A file that cannot be followed in full is an error, since a rule that is passed over lets its text out. */
export async function readConfig(host: Host): Promise<Config> {
  const path = ownFiles(host).config;
  if (isAbsent(path)) return { prices: {}, redact: { literals: [], patterns: [], exceptions: [] } };
  const { parseConfig } = await import('./schema.ts');
  try {
    const bytes = readFileSync(path);
    // UTF-16 without a byte order mark passes for UTF-8, but for its zero bytes.
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('it is not UTF-8. Save it in that encoding');
    return parseConfig(decode(bytes));
  } catch (error) {
    throw new UserError(`Cannot use ${path}: ${causeOf(error)}.\nCorrect or remove that file.`);
  }
}
