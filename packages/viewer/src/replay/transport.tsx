import type { JSX } from 'preact';
import { Icon, IconButton } from '../controls/icon.tsx';
import { SPEEDS } from './playback.ts';
import type { Reader } from './reader.ts';
import { Timeline } from './timeline.tsx';

export function Transport({ reader }: { reader: Reader }): JSX.Element {
  const { playing, speed } = reader.playbackState.value;
  const move = (by: number) => (): void => reader.moveTo(reader.position.value + by, 'nearest');
  return (
    <section class="transport" aria-label="Playback">
      <IconButton icon="previous" label="Previous step" onClick={move(-1)} />
      <button
        type="button"
        class="button play"
        aria-label={playing ? 'Pause' : 'Play'}
        onClick={() => reader.togglePlaying()}
      >
        <Icon name={playing ? 'pause' : 'play'} />
        <span class="wide-only">{playing ? 'Pause' : 'Play'}</span>
      </button>
      <IconButton icon="next" label="Next step" onClick={move(1)} />
      <select
        aria-label="Speed"
        value={speed}
        onChange={(event) => reader.playback.set({ speed: Number(event.currentTarget.value) })}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      <Timeline reader={reader} />
      {playing && !reader.following.value && (
        <button type="button" class="button follow" onClick={() => reader.moveTo(reader.position.value, 'end')}>
          <Icon name="down" /> Follow playback
        </button>
      )}
      {!playing && reader.hasNewSteps.value && (
        <button type="button" class="button follow" onClick={() => reader.moveTo(Number.POSITIVE_INFINITY, 'end')}>
          <Icon name="down" /> New steps
        </button>
      )}
    </section>
  );
}
