import type { PrepareOptions } from '@vibe-replay/core';
import { type Comment, fields, isoTime, parseJson } from '@vibe-replay/model';
import { OMISSIONS, parseRanges } from '@vibe-replay/privacy';
import { Refusal } from '../errors.ts';

export type EditOptions = Pick<PrepareOptions, 'literals' | 'title' | 'selection'> & { comments?: Comment[] };

/** The refusal names the field and never its value, which may be a secret. */
const unreadable = (field: string): Refusal => new Refusal(400, `The export's "${field}" cannot be read.`, field);

function textOf(value: unknown, field: string): string {
  if (typeof value !== 'string') throw unreadable(field);
  return value;
}

function textsOf(value: unknown, field: string): string[] {
  if (!Array.isArray(value)) throw unreadable(field);
  return value.map((each) => textOf(each, field));
}

function commentsOf(value: unknown = []): Comment[] {
  if (!Array.isArray(value)) throw unreadable('comments');
  return value.map(fields).map((each) => {
    const text = (name: string): string => textOf(each[name], 'comments');
    return {
      id: text('id'),
      event: text('event'),
      step: text('step'),
      replyTo: each.replyTo === null ? null : text('replyTo'),
      author: text('author'),
      time: textOf(isoTime(each.time), 'comments'),
      text: text('text'),
    };
  });
}

/** Reads the page's `Edits`. Whatever is amiss is refused, since passing over it would share more than was chosen. */
export function optionsOf(body: string): EditOptions {
  const edits = fields(parseJson(body));
  const literals = textsOf(edits.literals, 'literals');
  const typedSteps = textOf(edits.steps, 'steps').trim();
  const steps = typedSteps ? parseRanges(typedSteps) : undefined;
  if (steps === null) throw new Refusal(400, 'In Share, give the steps as numbers, such as 5-20 or 1-4, 9-.', 'steps');
  const omit = textsOf(edits.omit, 'omit').map((name) => {
    const kind = OMISSIONS.find((each) => each === name);
    if (!kind) throw unreadable('omit');
    return kind;
  });
  const droppedSteps = textsOf(edits.droppedSteps, 'droppedSteps');
  const droppedImages = textsOf(edits.droppedImages, 'droppedImages');
  const title = textOf(edits.title, 'title').trim();
  return {
    literals,
    title,
    comments: commentsOf(edits.comments),
    selection: { steps, omit, droppedSteps, droppedImages },
  };
}
