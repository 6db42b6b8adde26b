import { commandText, isMarker, mainStep, type Session } from '@vibe-replay/model';
import { select } from '@vibe-replay/privacy';
import { derive } from '../data/derive.ts';
import type { Copy } from './copy.ts';
import { nameOfCopy } from './save.ts';

/** What another assistant is given: the reader's copy of a session, up to a step. */
export interface Handoff {
  lastStep: number;
  /** Why that is not the step that was chosen. Empty if it is. */
  reason: string;
  brief: string;
  laterComments: number;
}

function reasonFor({ events }: Session, step: string): string {
  const event = events.findLast((each) => Number(each.step) <= mainStep(step));
  if (event && isMarker(event)) return `Step ${step} was left out.`;
  if (event?.type === 'abandoned') return `Step ${step} was abandoned.`;
  return step.includes('.') ? `Step ${step} is part of step ${mainStep(step)}.` : '';
}

/** Throws where there is nothing to hand over. */
export async function handoffAt(copy: Copy, number: number, step: string): Promise<Handoff> {
  await copy.comments.place();
  const { session, fault } = (await copy.loadResults())[number] ?? {};
  if (!session || fault) throw new Error(fault);
  const reason = reasonFor(session, step);
  const last = session.events.findLast(
    (event) => Number(event.step) <= mainStep(step) && event.type !== 'abandoned' && !isMarker(event),
  );
  if (!last) throw new Error(`${reason} No step comes before it, so choose a later one.`);
  const lastStep = Number(last.step);
  const chosen = select(session, { steps: [[1, lastStep]] });
  const laterComments = session.comments.length - chosen.comments.length;
  return { lastStep, reason, laterComments, brief: await derive('brief', chosen) };
}

/** The command cannot read a page on the web, and the original holds what the reader masked or left out. */
export const needsCopy = ({ isEdited, replay }: Copy): boolean =>
  isEdited.value || (!replay.isServed && location.protocol !== 'file:');

function ownPath(): string {
  const decoded = (run: string): string => new URLSearchParams(`_=${run}`).get('_') ?? run;
  return location.pathname.replace(/(?:%[0-9a-f]{2})+/gi, decoded).replace(/^\/(?=[A-Za-z]:)/, '');
}

export function installCommand(copy: Copy, id: string, lastStep: number, target: string): string {
  const { isServed, manifest } = copy.replay;
  const file = [
    needsCopy(copy) ? `./${nameOfCopy(copy)}` : ownPath(),
    ...(manifest.sessions.length > 1 || manifest.review ? ['--session', id] : []),
    '--cwd',
    '.',
  ];
  const session = isServed && !needsCopy(copy) ? [id] : file;
  return commandText(['vibe-replay', 'export', ...session, '--steps', `1-${lastStep}`, '--install', '--to', target]);
}
