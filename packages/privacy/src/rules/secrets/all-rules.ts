import type { Find, Finding } from '../finding.ts';
import { findInCommands } from './commands.ts';
import { findCookies } from './cookies.ts';
import { findCredentials } from './credentials.ts';
import { findInBase64, findInEscapes } from './encoded.ts';
import { findSecretData } from './named/fields.ts';
import { findNamed } from './named/named.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findTokens } from './tokens.ts';

/** Where two findings coincide, the first one's rule is reported. */
const IN_PLAIN_TEXT: Find[] = [
  findTokens,
  findPrivateKeys,
  findNamed,
  findCredentials,
  findCookies,
  findInCommands,
  findSecretData,
];
/** JSON in JSON in a URL is three deep. */
const MOST_ENCODINGS = 3;

/** Every secret that a text shows by itself. */
export function findSecrets(text: string, found: Finding[], encodings = 0): void {
  for (const find of IN_PLAIN_TEXT) find(text, found);
  if (encodings === MOST_ENCODINGS) return;
  const findInside: Find = (decoded, inner) => findSecrets(decoded, inner, encodings + 1);
  findInBase64(text, found, findInside);
  findInEscapes(text, found, findInside);
}
