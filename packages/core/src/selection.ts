import { UsageError } from '@vibe-replay/model';
import { OMISSIONS, parseRanges, type Range, type Selection } from '@vibe-replay/privacy';

/** The part of a session that is wanted, as the user typed it. */
interface TypedSelection {
  steps?: string;
  turns?: string;
  omit?: string[];
}

function rangesOf(flag: string, text: string | undefined): Range[] | undefined {
  const ranges = text === undefined ? undefined : parseRanges(text);
  if (ranges === null)
    throw new UsageError(`"${text}" is not a range for ${flag}. Count from 1, as in 3, 5-20 or 1-4,9-.`);
  return ranges;
}

export function toSelection({ steps, turns, omit = [] }: TypedSelection): Selection {
  const kinds = omit.map((name) => {
    const kind = OMISSIONS.find((each) => each === name);
    if (!kind) throw new UsageError(`"${name}" cannot be omitted. Use any of: ${OMISSIONS.join(', ')}.`);
    return kind;
  });
  return { steps: rangesOf('--steps', steps), turns: rangesOf('--turns', turns), omit: kinds };
}
