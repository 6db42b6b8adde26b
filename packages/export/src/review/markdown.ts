import { gistOf, grouped, plural, questionOf, withoutRole } from '@vibe-replay/model';
import {
  type Conversation,
  conversationsOf,
  EVIDENCE_LABELS,
  type LineRange,
  type ReviewFile,
  remarksOnFile,
  reviewOverviewOf,
} from '@vibe-replay/model/review';
import type { DisclosedReview } from '@vibe-replay/privacy/review';
import { diff, words } from '../markdown/call.ts';
import { stepsMarkdown } from '../markdown/index.ts';
import { prose } from '../markdown/prose.ts';
import { CLOSE_FOLD, openFold } from '../markdown/steps.ts';
import { blocks, code, dotted, inert, quoted } from '../markdown/text.ts';
import { describeLines } from '../wording.ts';
import { includedSteps } from './json.ts';
import { type ReviewStyle, reviewSections } from './sections.ts';

const WHOLE = {
  toldChanges: Infinity,
  titledChanges: 0,
  requestsEach: Infinity,
  pointsEach: Infinity,
  hasResults: true,
  hasAllChecks: true,
  listLength: Infinity,
  quoteLength: 500,
  escapeText: inert,
};

const prefixOf = (number: number): string => `session-${number + 1}-step-`;

function describeRanges(ranges: LineRange[]): string {
  const spans: [from: number, to: number][] = [];
  for (const { from, to } of ranges) {
    const last = spans.at(-1);
    if (last && last[1] + 1 === from) last[1] = to;
    else spans.push([from, to]);
  }
  const text = spans.map(([from, to]) => (from === to ? from : `${from}–${to}`)).join(', ');
  return `${/\D/.test(text) ? 'Lines' : 'Line'} ${text}`;
}

/** Where a file's added lines came from. A request is quoted once for all the edits that it led to. */
function originLines({ lines }: ReviewFile, conversations: Map<string, Conversation>, at: ReviewStyle['at']): string {
  const keyOf = ({ sessionId, step }: LineRange): string => `${sessionId} ${step}`;
  let lastSaid: string[] = [];
  const items = [...grouped(lines, (range) => `${keyOf(range)} ${range.evidence}`).values()].flatMap((ranges) => {
    const [first] = ranges as [LineRange];
    const conversation = conversations.get(keyOf(first));
    if (!conversation || !first.evidence) return `- ${describeRanges(ranges)}: from no known session`;
    const { sessionId, step, asked, decided, brief, reasoning } = conversation;
    const said = [
      asked && `Asked: ${words(gistOf({ ...asked, text: withoutRole(asked.text) }))}`,
      decided && `Decided: ${words(questionOf(decided))} → ${words(decided.answer)}`,
      brief && `Brief: ${words(gistOf(brief))}`,
      reasoning && `Reasoning: ${words(gistOf(reasoning))}`,
    ].flatMap((text) => (text && first.evidence !== 'commit' ? text : []));
    const fresh = said.filter((text) => !lastSaid.includes(text));
    lastSaid = said;
    return [
      `- ${describeRanges(ranges)}: ${EVIDENCE_LABELS[first.evidence]}${at(sessionId, step)}`,
      ...fresh.map((text) => `  - ${text}`),
    ];
  });
  return items.join('\n');
}

/** The whole review as text: its Overview, git's diff with the origin of each line, then the conversations. */
export function* reviewMarkdown(disclosed: DisclosedReview): Generator<string> {
  const { review, sessions } = disclosed;
  const targets = sessions.map(() => new Set<string>());
  const at = (sessionId: string, step: string): string => {
    const number = sessions.findIndex(({ id }) => id === sessionId);
    targets[number]?.add(step);
    return ` ([${sessions.length > 1 ? `session ${number + 1}, ` : ''}step ${step}](#${prefixOf(number)}${step}))`;
  };
  const paragraphs = (...parts: Parameters<typeof blocks>): string => `\n${blocks(...parts)}\n`;

  yield `# ${words(review.title)}\n`;
  yield paragraphs(
    reviewSections(disclosed, reviewOverviewOf(review, sessions), { ...WHOLE, at }),
    ...review.notes.map(words),
    '## Commits',
  );
  for (const { sha, subject, body, author, time } of review.commits)
    yield paragraphs(
      dotted(`${code(sha.slice(0, 7))} **${words(subject) || 'A commit'}**`, words(author), time.slice(0, 10)),
      body && quoted(prose(body)),
    );

  yield paragraphs('## Changes', !review.files.length && 'No file differs.');
  const conversations = new Map(
    conversationsOf(review, sessions).map((each) => [`${each.sessionId} ${each.step}`, each]),
  );
  for (const file of review.files) {
    const isFolded = file.generated && file.hunks.length > 0;
    yield paragraphs(
      `### ${code(file.path)}`,
      dotted(!file.binary && describeLines(file), ...remarksOnFile(file).map(words)),
      isFolded && openFold(plural(file.added + file.removed, 'changed line')),
      sessions.length && originLines(file, conversations, at),
      diff(file.hunks),
      isFolded && CLOSE_FOLD,
    );
  }

  for (const [number, session] of sessions.entries()) {
    yield paragraphs(
      `# Session ${number + 1}: ${words(session.title)}`,
      `${words(session.assistant)} session ${words(session.id)}, steps ${includedSteps(session)}.`,
    );
    for (const block of stepsMarkdown(session, prefixOf(number), targets[number] ?? new Set()))
      if (block) yield paragraphs(block);
  }
}
