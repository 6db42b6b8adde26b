import type { SessionEvent } from '../session/types.ts';
import { oneLine } from '../text/text.ts';
import { requestOf } from './turns.ts';
import { isBare, withoutAssent, withoutMarkup, withoutPlanPreface, wordCount } from './words.ts';

const TITLE_LENGTH = 100;
/** A shorter opening, such as a greeting or a heading, needs what follows it. */
const FULL_WORDS = 5;

/** The folders of a long path would fill the line. */
const DEEP_PATH = /(?<=^|\s)~?\/(?:[\w.@-]+\/){3,}(?=\w)/g;

/** Briefs often open alike, by telling the agent who and where it is. */
export function withoutRole(text: string): string {
  if (!/^You(?: are|['’]re) /.test(text)) return text;
  const labelled = [...text.matchAll(/^(?:Your )?(?:task|goal|objective)(?: is)?: *(\S.*)/gim)].map(
    ([, line = '']) => line,
  );
  // A line that is only a branch's name says less than the next.
  const stated = labelled.find((line) => line.split(' ').length >= FULL_WORDS) ?? labelled[0];
  if (stated || !/^\S+(?: are)? (?:an?|the|working|running|in) /.test(text)) return stated ?? text;
  return text.replace(/^.*?(?:\n\n|\. )/s, '').trim() || text;
}

/** The first of the parts that together say enough. */
function opening(parts: string[]): string {
  let text = '';
  for (const part of parts) {
    // Capitals alone are a heading, which many requests can share.
    if (wordCount(text) >= FULL_WORDS && !/^[^\p{Ll}\p{Lo}]*$/u.test(text)) break;
    text += `${/[\p{L}\p{N}]$/u.test(text) ? ':' : ''} ${part.trim()}`;
  }
  return text;
}

/** A request as a title: its opening, in plain words on one line. Redact before calling this. */
export function shortTitle(request: string): string {
  const plan = withoutPlanPreface(request);
  const heading = plan === request ? undefined : plan.split('\n', 1)[0];
  const plain = withoutRole(withoutMarkup(heading ?? request)).replace(DEEP_PATH, '…/');
  const paragraph = opening((isBare(plain) ? plain : withoutAssent(plain) || plain).split(/\n\s*\n/));
  const sentences =
    paragraph.length > TITLE_LENGTH ? paragraph.split(/(?<=\p{L}{3}[.?!])\s+|(?<=[。？！])/u) : [paragraph];
  const first = opening(sentences);
  // "Read the spec." says less than a line that is cut short.
  return oneLine(first.length < TITLE_LENGTH / 2 ? paragraph : first, TITLE_LENGTH);
}

/** Whether a request can name a session. A listing reads as far as the first that can. */
export function namesSession(request: string): boolean {
  const title = shortTitle(request);
  return wordCount(title) > 1 && !isBare(title);
}

/** The recorded title, else the first request that says something. `requests` may stop at that one. */
export function titleFrom(recorded: string, requests: string[]): string {
  const [first = ''] = requests;
  // A title that only repeats the start of the first prompt was not chosen by anyone.
  if (recorded.trim() && recorded !== oneLine(first, TITLE_LENGTH)) return recorded;
  return shortTitle(requests.find(namesSession) ?? first) || 'Untitled session';
}

/** Readers leave an unrecorded title empty and this runs after redaction, because half a secret matches no rule. */
export function titleOf({ title, events }: { title: string; events: SessionEvent[] }): string {
  const requests = events.flatMap((event) => requestOf(event) ?? []);
  const command = events.find((event) => event.type === 'command');
  return titleFrom(title, requests.length || !command ? requests : [command.text]);
}

/** True where a title comes from a prompt, and so was neither recorded nor chosen. */
export const hasDerivedTitle = (session: { title: string; events: SessionEvent[] }): boolean =>
  titleOf(session) === titleOf({ ...session, title: '' });
