import { actionsIn } from '../checks/shell-call.ts';
import { isMarker, isStop, isToolCall, liveEvents } from '../session/events.ts';
import type { Command, Prompt, Reply, SessionEvent } from '../session/types.ts';
import { type Commit, commitsReportedBy } from '../story/commits.ts';
import { type Decision, decisionOf, takesUpQuestion } from './decisions.ts';
import { delivers } from './delivery.ts';
import { housekeepingOf, opensTurn, turnsOf, withoutHousekeeping } from './turns.ts';
import { isBare, opensWithDelivery, restates, sharesTerm, speaksOfDelivery, wordCount } from './words.ts';

/** A turn, and how it stands to the one before it. */
export interface Turn {
  events: SessionEvent[];
  /** Null where it was not recorded, or was left out. */
  opening: Prompt | Command | null;
  /** The last reply that answers the user. */
  reply: Reply | undefined;
  /** That reply, if the turn ended on it. One that calls followed put no question. */
  closing: Reply | undefined;
  /** Without housekeeping, and with those of sub-agents. */
  calls: number;
  decision: Decision | null;
  /** Those of the main thread, even if a later one took them back. */
  commits: Commit[];
  /** Whether it commits, pushes or opens a pull request, or finds that done. */
  delivers: boolean;
  /** Whether its prompt only answers, continues or asks for delivery, and so names no work of its own. */
  continues: boolean;
  /** Whether its prompt, however long, speaks of what the reply before it asked, or in a few words of what that said. */
  responds: boolean;
  /** Whether the user broke it off. */
  isStopped: boolean;
  /** Whether the user had broken off the work of the turn before it. */
  followsStop: boolean;
  /** Whether the next turn's prompt is this one, typed again before anything was done. */
  isRetyped: boolean;
  /** Whether it opens with a marker that hides prompts. What came before is then unknown. */
  isGap: boolean;
}

/** "Run the checks and open a pull request" is no longer than this. */
const DELIVERY_WORDS = 12;
/** A changelog or a hook may need this many on the way. */
const DELIVERY_EDITS = 3;
/** In a language that no list knows, a prompt this short is taken at what its turn did. */
const TERSE_WORDS = 4;

const isEdit = (event: SessionEvent): boolean => event.type === 'tool' && event.kind === 'edit';

/** Whether git was run, and nothing but to look. */
function runsOnlyGit(events: SessionEvent[]): boolean {
  const kinds = events.flatMap(actionsIn).map(({ kind }) => kind);
  return kinds.includes('git') && kinds.every((kind) => ['git', 'print', 'other'].includes(kind));
}

export function readTurns(events: SessionEvent[]): Turn[] {
  const turns: Turn[] = [];
  const housekeeping = housekeepingOf(events);
  for (const turn of turnsOf(events)) {
    const before = turns.at(-1);
    const first = turn.find((event, index) => opensTurn(event, turn[index + 1]));
    const opening = first?.type === 'prompt' || first?.type === 'command' ? first : null;
    const said = withoutHousekeeping(turn, housekeeping);
    const live = liveEvents(said);
    const text = opening?.type === 'prompt' && !opening.images.length ? opening.text.trim() : '';
    const words = wordCount(text);
    // A prompt that was taken back at once decided nothing, and the reply before it still waits for its answer.
    const isTakenBack = !!before?.isStopped && !before.calls && !before.reply;
    if (before && isTakenBack) before.decision = null;
    const asking = isTakenBack ? turns.at(-2)?.closing : before?.closing;
    const decision = opening && text ? decisionOf(opening, asking) : null;
    const edits = live.filter(isEdit).length;
    const asksDelivery = words <= DELIVERY_WORDS && speaksOfDelivery(text);
    // Asked to commit, the assistant may find that the user or a hook has done so.
    const findsDelivered = asksDelivery && !edits && opensWithDelivery(text) && runsOnlyGit(live);
    const isDelivering = live.some(delivers) || findsDelivered;
    const onlyDelivers = isDelivering && (asksDelivery ? edits <= DELIVERY_EDITS : words <= TERSE_WORDS && !edits);
    const isAgain = !!before && !before.closing && text === before.opening?.text.trim();
    if (before?.opening && opening && !isAgain && !before.calls && !before.closing)
      before.isRetyped = restates(opening.text, before.opening.text);
    turns.push({
      events: turn,
      opening,
      reply: said.findLast((event) => event.type === 'reply'),
      closing: closingReply(said),
      calls: live.filter(isToolCall).length,
      decision,
      commits: turn.flatMap(commitsReportedBy),
      delivers: isDelivering,
      continues: !!text && !!before && (!!decision || isBare(text) || words === 1 || onlyDelivers || isAgain),
      responds: takesUpQuestion(text, asking) || (words <= TERSE_WORDS && !!asking && sharesTerm(text, asking.text)),
      isStopped: isStop(turn.findLast((event) => event.type === 'reply' || isStop(event))),
      followsStop: !!before?.calls && before.isStopped,
      isRetyped: false,
      isGap: !!first && isMarker(first),
    });
  }
  return turns;
}

function closingReply(events: SessionEvent[]): Reply | undefined {
  const last = events.findLast(
    (event) => event.type === 'reply' || isMarker(event) || (event.type === 'tool' && event.kind !== 'todo'),
  );
  return last?.type === 'reply' ? last : undefined;
}
