import { askedBefore, type FileChange, oneLine, plural } from '@vibe-replay/model';
import { languageOfPath } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { useSession } from '../data/context.ts';
import { hashOf } from '../shell/route.ts';
import { StepLink, StepLinks } from '../shell/step-link.tsx';
import { hunkLines } from '../text/diff-lines.ts';
import { Lines } from '../text/lines.tsx';
import { sideBySide } from './side-by-side.ts';

/** A longer hunk is usually a whole new file, and shows its head and tail first. */
const WHOLE_HUNK_LINES = 120;

/** The steps that wrote something, and the prompt that they answered. */
export function Origin({ steps }: { steps: string[] }): JSX.Element {
  const { requests } = useSession().entry.overview;
  const prompts = [
    ...new Map(
      steps.flatMap((step) => askedBefore(requests, step) ?? []).map((prompt) => [prompt.step, prompt]),
    ).values(),
  ];
  const [prompt, later] = prompts;
  if (!steps.length) return <p class="origin">Changed outside the recorded edits</p>;
  return (
    <p class="origin">
      <StepLinks steps={steps} />
      {prompt && <StepLink step={prompt.step}>“{prompt.text}”</StepLink>}
      {prompt?.decision && (
        <StepLink step={prompt.decision.step}>
          then “{oneLine(prompt.decision.answer, 40)}” to “{oneLine(prompt.decision.question, 120)}”
        </StepLink>
      )}
      {later && (
        <a class="step-link" href={hashOf({ step: later.step })}>
          and {plural(prompts.length - 1, 'later prompt')}
        </a>
      )}
    </p>
  );
}

export function HunkView({
  hunk,
  path,
  split,
}: {
  hunk: FileChange['hunks'][number];
  path: string;
  split: boolean;
}): JSX.Element {
  const lines = useMemo(() => {
    const unified = hunkLines(hunk);
    // A new file has nothing to stand beside.
    return split && unified.some(({ kind }) => kind !== 'added' && kind !== 'heading') ? sideBySide(unified) : unified;
  }, [hunk, split]);
  return (
    <div class="hunk">
      <Origin steps={hunk.steps} />
      <Lines
        lines={lines}
        language={languageOfPath(path)}
        whole={lines.length <= WHOLE_HUNK_LINES && hunk.diff.length < 20_000}
      />
    </div>
  );
}
