import { compareSteps } from '../../session/events.ts';
import { grouped } from '../../session/grouped.ts';

/** Most serious first. */
export const ATTENTION_KINDS = [
  'check-failing',
  'tests-weakened',
  'destructive',
  'force-push',
  'hooks-skipped',
  'deploy',
  'untested',
  'user-reported',
  'dependency',
  'sensitive-file',
] as const;

export type AttentionKind = (typeof ATTENTION_KINDS)[number];

/** A row of Worth a look: a fact that a diff does not show. */
export interface Attention {
  step: string;
  kind: AttentionKind;
  /** One line of plain text. */
  text: string;
  /** Later steps at which the same happened. */
  otherSteps: string[];
}

export type Finding = Omit<Attention, 'otherSteps'>;

/** Findings of one kind that say the same become one row. Within a kind, rows keep their order. */
export function rowsOf(findings: Finding[]): Attention[] {
  const rows = [...grouped(findings, ({ kind, text }) => `${kind} ${text}`).values()].flatMap((same) => {
    const [step, ...otherSteps] = [...new Set(same.map((each) => each.step))].sort(compareSteps);
    return step && same[0] ? { step, kind: same[0].kind, text: same[0].text, otherSteps } : [];
  });
  return rows.sort((a, b) => ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind));
}
