import type { Session } from '@vibe-replay/model';
import { findThroughColours } from '../rules/colours.ts';
import { knownSecretFinder } from '../rules/secrets/known-secrets.ts';
import { eachString } from './strings.ts';

/** Gives a test of whether a session shows any of these secrets, in a form that `knownSecrets` would mask. */
export function secretTester(secrets: Iterable<string>): (session: Session) => boolean {
  const find = knownSecretFinder(secrets);
  return (session) => {
    let isFound = false;
    eachString(session, (text) => {
      isFound ||= findThroughColours(text, find).length > 0;
    });
    return isFound;
  };
}
