export const SPEEDS = [0.5, 1, 2, 4, 8, 16];

/** What playback moves through. */
export interface Track {
  /** The pause before the next step at normal speed, or null at the end. */
  pauseMs(): number | null;
  advance(): void;
}

export interface PlaybackState {
  playing: boolean;
  speed: number;
}

/** Paces a track. It knows nothing of the page. */
export class Playback {
  private state: PlaybackState = { playing: false, speed: 1 };
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly track: Track,
    private readonly onChange: (state: PlaybackState) => void,
  ) {}

  set(change: Partial<PlaybackState>): void {
    clearTimeout(this.timer);
    const pause = this.track.pauseMs();
    const { playing, speed } = { ...this.state, ...change };
    const next = { playing: playing && pause !== null, speed };
    if (next.playing) this.timer = setTimeout(() => this.tick(), (pause ?? 0) / speed);
    if (next.playing === this.state.playing && speed === this.state.speed) return;
    this.state = next;
    this.onChange(next);
  }

  shiftSpeed(by: 1 | -1): void {
    this.set({ speed: SPEEDS[SPEEDS.indexOf(this.state.speed) + by] ?? this.state.speed });
  }

  private tick(): void {
    this.track.advance();
    this.set({});
  }
}
