import { actionsIn } from '@vibe-replay/model';
import { shell } from '@vibe-replay/model/testing';
import { expect, test } from 'vitest';
import { folderFilter } from './folders.ts';

test("a removed folder's path does not name one that only a left-out step entered", () => {
  const removal = { ...shell('cd clients/acme && rm -r drafts'), input: { command: 'rm -r drafts' } };
  const shared = folderFilter([shell('cd clients/acme')], [removal])(removal);
  expect(actionsIn(shared).at(-1)).toMatchObject({ kind: 'deletesFolder', name: '…/drafts' });
});
