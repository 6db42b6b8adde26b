import type { SessionParts } from '@vibe-replay/replay-file';

/** How a file is shown: its net diff, its edits one at a time, or its heading alone. */
export type FileMode = 'net' | 'steps' | 'folded';

export type ChangeRow = { key: string; file: number } & (
  | { kind: 'heading' | 'travel' | 'end' }
  | { kind: 'hunk'; hunk: number }
);

/** Every hunk is a row of its own, so that only those on screen are rendered. */
export function changeRows({ changed }: SessionParts['files'], modeOf: (file: number) => FileMode): ChangeRow[] {
  const rows = changed.flatMap(({ hunks }, file): ChangeRow[] => {
    const heading: ChangeRow = { key: `${file}`, file, kind: 'heading' };
    if (modeOf(file) !== 'net')
      return modeOf(file) === 'steps' ? [heading, { key: `${file} travel`, file, kind: 'travel' }] : [heading];
    return [
      heading,
      ...Array.from({ length: hunks }, (_, hunk): ChangeRow => ({ key: `${file} ${hunk}`, file, kind: 'hunk', hunk })),
    ];
  });
  return [...rows, { key: 'end', file: changed.length, kind: 'end' }];
}
