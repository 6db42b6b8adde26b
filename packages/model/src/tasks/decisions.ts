import type { Reply, SessionEvent } from '../session/types.ts';
import { oneLine } from '../text/text.ts';
import {
  hasQuestion,
  isBare,
  isQuestion,
  opensWithAssent,
  sharesTerm,
  speaksOfDelivery,
  withoutMarkup,
  wordCount,
} from './words.ts';

/** A short answer of the user's, with the question or proposal that it answered. Both are plain text on one line. */
export interface Decision {
  /** The answer's step. */
  step: string;
  answer: string;
  questionStep: string;
  question: string;
}

export const QUESTION_LENGTH = 300;
const ANSWER_LENGTH = 200;
/** A reply that asks something does so within this many characters of its end. */
const ENDING_LENGTH = 1200;
const ENDING_LINES = 4;
const SHORT_WORDS = 12;
const CHOICE_WORDS = 25;
const TINY_WORDS = 2;
/** "Approve?" needs the lines before it. */
const FULL_QUESTION_WORDS = 4;

const isNumbered = (text: string): boolean => /^1(?:[.):]| -)\s*\S.{0,200}?\s2(?:[.):]| -)/s.test(text);

function endingOf(reply: Reply): string[] {
  const text = reply.text
    .split(/^ *```.*/m)
    .filter((_, index) => index % 2 === 0)
    .join('');
  const lines = text.slice(-ENDING_LENGTH).split('\n');
  const whole = text.length > ENDING_LENGTH && lines.length > 1 ? lines.slice(1) : lines;
  return withoutMarkup(whole.join('\n'))
    .split('\n')
    .filter((line) => line.trim());
}

export const asksSomething = (reply: Reply | undefined): boolean =>
  !!reply && hasQuestion(reply.text) && endingOf(reply).slice(-ENDING_LINES).some(hasQuestion);

/** The reply's closing question with what follows it, or else its closing words. */
function closingOf(lines: string[]): string {
  const asking = lines.findLastIndex(hasQuestion);
  let first = asking >= 0 && asking >= lines.length - ENDING_LINES ? asking : lines.length - 1;
  // The last of a list of alternatives is not the question.
  const isAlternative = (line = ''): boolean => isQuestion(line) && wordCount(line) <= SHORT_WORDS;
  while (isAlternative(lines[first]) && hasQuestion(lines[first - 1] ?? '')) first--;
  while (first > 0 && wordCount(lines.slice(first).join(' ')) < FULL_QUESTION_WORDS) first--;
  const sentences = lines
    .slice(first)
    .join('\n')
    .replace(/(?<=[\p{L}\p{N})])\n(?=\p{Lu})/gu, '. ')
    .replaceAll('\n', ' ')
    .split(/(?<=[.!]) |(?<=[。！])/);
  // What is too long loses its start, so that the question stays.
  while (sentences.join(' ').length > QUESTION_LENGTH && sentences.length > 1 && !hasQuestion(sentences[0] ?? ''))
    sentences.shift();
  return sentences.join(' ');
}

export const closingQuestion = (reply: Reply): string => closingOf(endingOf(reply));

/** Whether a prompt is a short answer to a question. A new request is often short too, so it must show a tie. */
function answers(text: string, question: string): boolean {
  const words = wordCount(text);
  if (words > SHORT_WORDS || isQuestion(text)) return false;
  // The statements that lead up to a question name its subject, and so does any new request on that subject.
  const sentences = question.split(/(?<=[.!] |[。！])/);
  const asking = sentences.slice(Math.max(0, sentences.findIndex(hasQuestion))).join('');
  if (opensWithAssent(text) || sharesTerm(text, asking)) return true;
  return (words <= TINY_WORDS || isBare(text)) && !speaksOfDelivery(text);
}

export const takesUpQuestion = (text: string, reply: Reply | undefined): boolean =>
  !!reply && asksSomething(reply) && sharesTerm(text.slice(0, ANSWER_LENGTH), closingOf(endingOf(reply)));

/** "2, please" or "3 seems best", and not "3 tests fail". */
const CHOICE = /^(?:option |#)?(\d)(?:$|[,，]|\.$| (?:please|but|is|seems|sounds|looks|does|would)\b)/i;

/** The item of a reply's one numbered list, or table, that a prompt chooses. */
function chosenItem(text: string, reply: Reply): string | null {
  const number = wordCount(text) <= CHOICE_WORDS && CHOICE.exec(text)?.[1];
  if (!number) return null;
  const opening = new RegExp(`^[ #*|]{0,6}(?:Option )?${number}(?:[.):]| \\|)`);
  const [item, second] = reply.text.split('\n').filter((line) => opening.test(line));
  return item && !second ? withoutMarkup(item.replace(/^ *\||\| *$/g, '').replaceAll(' | ', ' · ')) : null;
}

/** What a prompt decided, if it only answers the reply before it. */
export function decisionOf({ step, text }: { step: string; text: string }, reply: Reply | undefined): Decision | null {
  const said = text.trim();
  if (!reply || !said || /^\/[a-z-]+$/.test(said)) return null;
  const decision = (question: string): Decision => ({
    step,
    answer: oneLine(said, ANSWER_LENGTH),
    questionStep: reply.step,
    question: oneLine(question, QUESTION_LENGTH),
  });
  if (isNumbered(said)) {
    const questions = reply.text.split('\n').filter(hasQuestion);
    return questions.length > 1 && said.length < ANSWER_LENGTH * 2
      ? decision(withoutMarkup(questions.join('\n')))
      : null;
  }
  const item = chosenItem(said, reply);
  if (item) return decision(item);
  if (wordCount(said) > SHORT_WORDS) return null;
  if (asksSomething(reply)) {
    const question = closingQuestion(reply);
    return answers(said, question) ? decision(question) : null;
  }
  // A proposal needs no question mark, but then only plain agreement is known to answer it.
  // "OK, commit this" is a request of its own.
  const agrees = opensWithAssent(`${said}.`) && !/^(?:thank|great|perfect|sorry|h[ei])/i.test(said);
  const closing = agrees && !speaksOfDelivery(said) && closingQuestion(reply);
  // An aside in brackets offers another way, to which the user did not agree.
  return closing && !closing.startsWith('(') && (isBare(said) || sharesTerm(said, closing)) ? decision(closing) : null;
}

/** The answers that the user gave through a question tool. */
export function decisionsIn(event: SessionEvent): Decision[] {
  if (event.type !== 'tool' || event.kind !== 'question') return [];
  return event.questions.flatMap(({ text, answer }) =>
    answer
      ? {
          step: event.step,
          answer: oneLine(answer, ANSWER_LENGTH),
          questionStep: event.step,
          question: oneLine(withoutMarkup(text), QUESTION_LENGTH),
        }
      : [],
  );
}
