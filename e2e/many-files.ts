import { tool, user } from '../packages/discovery/src/testing.ts';
import { rewriting } from './rewrites.ts';

export const FILE_COUNT = 700;

/** Files enough to share parts, with a long, rewritten one among them. fixtures/formats/replay-2b.html has them. */
export const manyFiles = [
  user('Write the modules'),
  ...Array.from({ length: FILE_COUNT }, (_, index) =>
    tool('Write', { file_path: `/srv/app/m${index}.js`, content: `number(${index});\n` }, 'File created successfully'),
  ),
  ...rewriting,
];
