import { expect, test } from 'vitest';
import { treeOf } from './tree.ts';

test('a folder opens once, above its first file, and shares its row with an only child', () => {
  const tree = treeOf([
    'a.md',
    'src/main/java/A.java',
    'src/main/java/util/B.java',
    'src/main/java/z.txt',
    'src2/c.js',
  ]);
  const rows = tree.flatMap((branch) => [...branch.folders, branch]).map(({ name, depth }) => ' '.repeat(depth) + name);
  expect(rows).toEqual(['a.md', 'src/main/java/', ' A.java', ' util/', '  B.java', ' z.txt', 'src2/', ' c.js']);
});
