import { expect, test } from 'vitest';
import { machineOf } from './remote.ts';

test.each(['ssh box', 'wsl Ubuntu', 'ssh sam@box:22', 'attached-container /web', 'box:8080', 'codespaces'])(
  '%s is a machine',
  (remote) => expect(machineOf({ remote })).toBe(remote),
);

test.each(['https://example.org/a/b', 'git@example.org:a/b.git', 'box:b.git', '/srv/my b.git', 'C:\\b', '../b'])(
  '%s is a git remote',
  (remote) => expect(machineOf({ remote })).toBeNull(),
);
