import { tool, user } from '../packages/discovery/src/testing.ts';

/** Each state of a long file, whose first, middle and last lines keep changing. fixtures/formats/replay-2.html has them. */
export const REWRITES = Array.from({ length: 12 }, (_, round) =>
  Array.from({ length: 2001 }, (_, line) => `export const rate${line} = zone('€', ${line % 1000 ? 0 : round});\n`).join(
    '',
  ),
);

/** A session that writes them, from step 2 on. */
export const rewriting = [
  user('Work out the rates'),
  ...REWRITES.map((content, round) =>
    tool('Write', { file_path: '/srv/app/rates.js', content }, round ? 'Updated' : 'File created successfully'),
  ),
];
