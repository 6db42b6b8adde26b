import { formatDuration, formatUsd, plural, summariseCallWith, type ToolCall } from '@vibe-replay/model';
import type { Fold as Contents } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Counts } from '../text/line-counts.tsx';
import { Path } from '../text/path.tsx';
import { CallBody } from './call-bodies.tsx';
import { Fold, type FoldState } from './fold.tsx';

/** Quicker calls would fill the column with figures that nobody needs. */
const NOTABLE_MS = 1000;

export const describeContents = ({ calls, costUsd }: Contents): string =>
  [plural(calls, 'call'), costUsd !== null && formatUsd(costUsd)].filter(Boolean).join(', ');

function verdictOf(call: ToolCall): string {
  if (call.outcome === 'failed') return call.kind === 'edit' ? 'Not applied' : 'Failed';
  return call.outcome === 'rejected' ? (call.kind === 'edit' ? 'Not applied: rejected' : 'Rejected') : '';
}

export function Call({
  call,
  state,
  contents,
  tests = '',
}: {
  call: ToolCall;
  state: FoldState;
  contents?: Contents;
  tests?: string;
}): JSX.Element {
  const { verb, target, isPath, result, lines } = useMemo(() => summariseCallWith(call, tests), [call, tests]);
  const tone = call.outcome === 'failed' ? 'failed' : call.outcome === 'rejected' ? 'stopped' : undefined;
  const repeatsBody = state.open && call.outcome === 'failed' && call.kind !== 'shell';
  const line = (
    <>
      {verb && <span class="verb">{verb}</span>}
      {isPath ? (
        <Path path={target} />
      ) : (
        <span class={call.kind === 'shell' || call.kind === 'search' ? 'target mono' : 'target'}>{target}</span>
      )}
      {lines && <Counts lines={lines} />}
      {tone && <span class={`verdict ${tone}`}>{verdictOf(call)}</span>}
      <span class="result">{contents ? describeContents(contents) : !repeatsBody && result}</span>
      {(call.durationMs ?? 0) >= NOTABLE_MS && <span class="duration">{formatDuration(call.durationMs ?? 0)}</span>}
    </>
  );
  return (
    <Fold
      state={state}
      icon={call.kind}
      tone={tone}
      line={line}
      body={() => <CallBody call={call} hasSteps={!!contents} />}
    />
  );
}
