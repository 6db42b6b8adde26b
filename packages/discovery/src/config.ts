import { messageOf, type PriceOverrides, UserError } from '@vibe-replay/model';
import { readText, statOf } from './files.ts';
import { type Host, ownFiles } from './host.ts';

export interface Config {
  /** The archive's folder. */
  archive?: string;
  /** Other machines' folders, each as `[LABEL=]DIR`. */
  roots?: string[];
  prices: PriceOverrides;
  redact: { literals: string[]; patterns: string[]; exceptions: string[] };
}

export async function readConfig(host: Host): Promise<Config> {
  const path = ownFiles(host).config;
  if (!statOf(path)) return { prices: {}, redact: { literals: [], patterns: [], exceptions: [] } };
  const { checkConfig } = await import('./config-schema.ts');
  try {
    return checkConfig(JSON.parse(readText(path)));
  } catch (error) {
    throw new UserError(`Cannot use ${path}: ${messageOf(error)}\nCorrect or remove that file.`);
  }
}
