import { compareSteps } from '../../session/events.ts';
import { grouped } from '../../session/grouped.ts';
import { oneLine } from '../../text/text.ts';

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

/** One thing that happened. Its row reads `text`, and then the names of all findings with that text. */
export interface Finding extends Omit<Attention, 'otherSteps'> {
  /** For several names. */
  pluralText?: string;
  name?: string;
}

const NAME_LENGTH = 100;
/** No further name is added to a list that is this long. */
const LIST_LENGTH = 70;

function listOf(names: string[]): string {
  const shown: string[] = [];
  for (const name of names) if (shown.join(', ').length < LIST_LENGTH) shown.push(oneLine(name, NAME_LENGTH));
  const rest = names.length - shown.length;
  return shown.join(', ') + (rest ? ` and ${rest} more` : '');
}

/** Findings of one kind that say the same become one row. Within a kind, rows keep their order. */
export function rowsOf(findings: Finding[]): Attention[] {
  const rows = [...grouped(findings, ({ kind, text }) => `${kind} ${text}`).values()].flatMap((same) => {
    const [first] = same.sort((a, b) => compareSteps(a.step, b.step));
    if (!first) return [];
    const { step, kind, text, pluralText = text } = first;
    const names = [...new Set(same.flatMap(({ name }) => name || []))];
    return {
      step,
      kind,
      text: `${names.length > 1 ? pluralText : text} ${listOf(names)}`.trim(),
      otherSteps: [...new Set(same.map((each) => each.step))].slice(1),
    };
  });
  return rows.sort((a, b) => ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind));
}
