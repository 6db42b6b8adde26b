import { isStop, isToolCall } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import { asksSomething, QUESTION_LENGTH } from './decisions.ts';
import type { Piece } from './pieces.ts';
import { type Quote, quoteOf, TASK_QUOTE_LENGTH } from './quote.ts';
import type { Turn } from './read-turns.ts';
import { changedBy, type FilesByStep, JOB_CALLS } from './runs.ts';
import { isQuestion, speaksOfDelivery } from './words.ts';

/** A reply of no more than this, such as "Pushed to main", says less than the one before it. */
const RECEIPT_LENGTH = 200;
/** A turn with no more calls than this only looked something up. */
const LOOKING_CALLS = 2;
/** Looking, staging, committing and pushing take up to this many calls. */
const COMMIT_CALLS = 12;
/** A turn only touches the work up if another made over this many times its edits. */
const TOUCH_SHARE = 4;

/** The last reply in a conversation without its housekeeping, and how many calls followed it. */
export function lastAnswerIn(said: SessionEvent[], length: number): { quote: Quote | null; callsAfter: number } {
  const reply = said.findLast((event) => event.type === 'reply');
  const after = reply ? said.slice(said.lastIndexOf(reply)) : said;
  return { quote: quoteOf(reply, length), callsAfter: after.filter(isToolCall).length };
}

/** Whether a turn's reply was little but a question, which the next turn answered and then reported on. */
function onlyAsks({ reply }: Turn, next: Turn | undefined): boolean {
  if (!reply || !next?.decision || !next.closing || !next.calls) return false;
  return asksSomething(reply) && reply.text.length <= QUESTION_LENGTH;
}

/** What a task did, against which each of its turns is weighed. */
interface Work {
  /** The most edits that one turn made. */
  most: number;
  /** The first turn that committed. */
  committing: Turn | undefined;
}

/** Whether a turn's reply reports work. Questions, small touches and a receipt for a commit do not. */
function reports(turn: Turn, edits: number, { most, committing }: Work): boolean {
  const { reply, closing, opening, continues, calls } = turn;
  if (!reply) return false;
  const isReceipt = reply.text.length <= RECEIPT_LENGTH;
  // "Added the note" says less than the report of larger work before it.
  if (edits) return edits === most || (edits * TOUCH_SHARE >= most && !isReceipt);
  if (turn.delivers || (continues && speaksOfDelivery(opening?.text ?? ''))) {
    // Work whose reply asked for approval is reported once that is given. So is a job that only ends with a commit.
    const isJob = !continues && calls >= JOB_CALLS + COMMIT_CALLS;
    return (!most || !!turn.decision || isJob) && !isReceipt && turn.commits.length > 0;
  }
  if (isQuestion(opening?.text ?? '')) return false;
  if (!most && !committing) return calls > (continues ? 0 : LOOKING_CALLS);
  const finishesWork = continues && !(committing && Number(reply.step) > Number(committing.events[0]?.step));
  return !!closing && !isReceipt && calls >= (finishesWork ? 1 : JOB_CALLS);
}

/** The events up to the end of the last turn that reports work. */
export function upToResult(piece: Piece, filesByStep: FilesByStep): SessionEvent[] {
  const { events, turns, asking, startsCut, endsCut } = piece;
  // The words between the calls of a long turn report nothing.
  if (endsCut) return [];
  const edits = turns.map((turn) => changedBy(turn, filesByStep).length);
  const work: Work = {
    most: edits.reduce((a, b, index) => (turns[index]?.reply ? Math.max(a, b) : a), 0),
    committing: turns.find(({ commits }) => commits.length),
  };
  const first = asking ? turns.indexOf(asking) : 0;
  let last = turns.findLastIndex((turn, index) => index >= first && reports(turn, edits[index] ?? 0, work));
  // Work that was broken off is reported by the last turn that took it up.
  if (last >= 0 && !turns[last]?.closing)
    last = Math.max(
      last,
      turns.findLastIndex((turn, index) => turn.closing && edits[index]),
    );
  while (last >= 0 && onlyAsks(turns[last] as Turn, turns[last + 1])) last++;
  const next = last >= 0 || startsCut ? turns[last + 1]?.events[0] : undefined;
  return withoutAfterthoughts(next ? events.slice(0, events.indexOf(next)) : events);
}

/** Without the short remarks with which the assistant, having reported, met each background job that then ended. */
function withoutAfterthoughts(events: SessionEvent[]): SessionEvent[] {
  const start = events.findLastIndex((event) => event.type === 'tool' || event.type === 'prompt');
  const replies = events.slice(start + 1).filter((event) => event.type === 'reply');
  const isWoken = events.slice(start + 1).some((event) => event.type === 'notice' && event.kind === 'automated');
  const longest = replies.reduce((most, { text }) => Math.max(most, text.length), 0);
  const report = replies.findLast(({ text }) => text.length * 2 > longest);
  return isWoken && report && events[start]?.type === 'tool' ? events.slice(0, events.indexOf(report) + 1) : events;
}

/** The reply that reports a task's work. Words that announce the next calls, answer a refusal or were broken off do not. */
export function resultIn(said: SessionEvent[], filesByStep: FilesByStep): { quote: Quote | null; callsAfter: number } {
  const answer = lastAnswerIn(said, TASK_QUOTE_LENGTH);
  const { quote, callsAfter } = answer;
  if (!quote) return answer;
  const at = said.findIndex(({ step }) => step === quote.step);
  const cause = said.slice(0, at).findLast(({ type }) => type === 'tool' || type === 'prompt');
  const goesOn = (event: SessionEvent): boolean =>
    filesByStep.has(Number(event.step)) || (event.type === 'tool' && event.kind === 'question');
  const isLeadIn = quote.text.length <= RECEIPT_LENGTH || /[:：]\s*$/.test(quote.text);
  const announces = callsAfter > 0 && (isLeadIn || callsAfter > LOOKING_CALLS || said.slice(at).some(goesOn));
  const next = said[at + 1];
  const isBrokenOff = !quote.isCut && next?.type === 'notice' && isStop(next);
  return announces || isStop(cause) || isBrokenOff ? { quote: null, callsAfter: 0 } : answer;
}
