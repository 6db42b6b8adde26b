/** The sections that quote the conversation. */

import { isStop, wentWrong } from '../session/events.ts';
import { questionOf } from '../story/account.ts';
import { askedBefore } from '../tasks/requests.ts';
import { lastAnswerIn } from '../tasks/results.ts';
import { isBare, isQuestion, speaksOfDelivery } from '../tasks/words.ts';
import type { Item } from './layout.ts';
import { blockWithEnding, inline } from './quoting.ts';
import type { Told } from './told.ts';

const REQUEST_LENGTH = 700;
const REPLY_LENGTH = 1200;
/** Where there is room, a request or reply is quoted at this many times its length. */
const FULLER = 3;
/** A reply of no more than this, such as "Pushed to main", says little of the work. */
const RECEIPT_LENGTH = 300;
const REMARK_LENGTH = 320;

/** The overview's quotations are cut short, and a brief wants their endings too. */
function textAt({ said }: Told, step: string | undefined): string {
  const event = said.find((each) => each.step === step);
  return event && 'text' in event ? event.text : '';
}

const quotation = (label: string, text: string, length: number): Item => ({
  text: `${label}:\n${blockWithEnding(text, length)}`,
  fuller: `${label}:\n${blockWithEnding(text, length * FULLER)}`,
});

/** The first request, that of the last task, and the last with words of its own. */
function goalSteps({ overview: { asked, tasks, requests }, said }: Told): string[] {
  const standing = askedBefore(requests, said.at(-1)?.step ?? '0');
  const steps = [asked?.step, tasks.findLast((task) => task.asked)?.asked?.step, standing?.step];
  return said.filter(({ step, type }) => steps.includes(step) && type !== 'reply').map(({ step }) => step);
}

function firstRequest(told: Told): Item[] {
  const { asked } = told.overview;
  const text = textAt(told, asked?.step);
  return asked && text ? [quotation(`First request (${told.at(asked.step)})`, text, REQUEST_LENGTH)] : [];
}

export function goalOf(told: Told): Item[] {
  const later = goalSteps(told).filter((step) => step !== told.overview.asked?.step && textAt(told, step));
  const items = later.map((step): Item => {
    const isLatest = step === later.at(-1);
    const label = `${isLatest ? 'Latest request' : 'Request of the last task'} (${told.at(step)})`;
    return { ...quotation(label, textAt(told, step), REQUEST_LENGTH), priority: Number(isLatest) };
  });
  const plan = told.said.findLast((event) => event.type === 'tool' && event.kind === 'plan' && !wentWrong(event));
  if (plan && 'plan' in plan && plan.plan.trim())
    items.push(quotation(`Latest plan (${told.at(plan.step)})`, plan.plan, REQUEST_LENGTH));
  return [...firstRequest(told), ...items];
}

export function lastReply(told: Told): Item[] {
  const { tasks } = told.overview;
  const { quote: outcome, callsAfter } = lastAnswerIn(told.said, REPLY_LENGTH);
  if (!outcome) return [];
  const label = `At ${told.at(outcome.step)}${callsAfter ? ', before further calls' : ''}`;
  const last = { ...quotation(label, textAt(told, outcome.step), REPLY_LENGTH), priority: 1 };
  const report = tasks.at(-1)?.result?.step;
  if (!report || report === outcome.step || outcome.text.length > RECEIPT_LENGTH) return [last];
  return [
    quotation(`Before it, the last task's report (${told.at(report)})`, textAt(told, report), REPLY_LENGTH),
    last,
  ];
}

/** Corrections and choices come before other remarks, and a plain "yes" last. Within each, the latest come first. */
const RANK = { correction: 2, choice: 2, remark: 1, assent: 0 };

/** What the user decided, and what they said after a task's request. A question of theirs decides nothing. */
export function decisionsOf(told: Told): Item[] {
  const { overview, said, at } = told;
  const decided = overview.tasks.flatMap((task) => task.decided);
  const found = decided.map((decision) => ({
    step: decision.step,
    rank: isBare(decision.answer) && !/^(?:no\b|\d)/i.test(decision.answer) ? RANK.assent : RANK.choice,
    text: `To ${inline(questionOf(decision), 240)} the user answered ${inline(decision.answer, 200)}`,
  }));
  const quoted = new Set(decided.map(({ step }) => step));
  const goals = new Set(goalSteps(told).map((step) => textAt(told, step)));
  const requests = new Set(overview.tasks.map(({ asked }) => asked?.step));
  const reports = new Set(
    overview.attention.flatMap(({ kind, step, otherSteps }) => (kind === 'user-reported' ? [step, ...otherSteps] : [])),
  );
  for (const [index, event] of said.entries()) {
    if (event.type !== 'prompt' || event.delegated || quoted.has(event.step)) continue;
    const { step, text, midTurn } = event;
    if (goals.has(text) || isBare(text)) continue;
    const words = inline(text, REMARK_LENGTH);
    if (isStop(said[index - 1]))
      found.push({ step, rank: RANK.correction, text: `The user stopped the work: ${words}` });
    else if (reports.has(step)) found.push({ step, rank: RANK.correction, text: `The user reported: ${words}` });
    else if (midTurn) found.push({ step, rank: RANK.correction, text: `During the work, the user said: ${words}` });
    else if (!requests.has(step) && !isQuestion(text))
      found.push({ step, rank: speaksOfDelivery(text) ? RANK.assent : RANK.remark, text: `The user added: ${words}` });
  }
  return found
    .sort((a, b) => Number(a.step) - Number(b.step))
    .map(({ step, rank, text }, index) => ({ text: `- ${text} (${at(step)})`, priority: rank + index / found.length }));
}
