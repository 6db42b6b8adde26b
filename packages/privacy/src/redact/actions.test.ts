import { expect, test } from 'vitest';
import { withoutMaskedWords } from './actions.ts';

function folderAfter(command: string, masked: string): unknown {
  const actions = [{ kind: 'unknown', name: 'login', folder: 'kiln/server' }];
  const result = withoutMaskedWords({ command, actions } as never, { command: masked, actions });
  return (result.actions as typeof actions)[0]?.folder;
}

test('a folder keeps a name that it only shares with a masked address', () => {
  expect(folderAfter('login ann@kiln.example', 'login [masked:email]')).toBe('kiln/server');
});

test('a folder loses a word that was masked as a secret', () => {
  expect(folderAfter('login https://a:kiln@db.example', 'login https://a:[masked:secret]@db.example')).toBe(
    '[masked:secret]',
  );
});
