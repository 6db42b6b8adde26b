import { type Host, localAppData, pathsOf, settingsRoot } from '@vibe-replay/platform';
import { fileSource } from '../../kit/file-source.ts';

const SESSIONS = 'local-agent-mode-sessions';
const WINDOWS_PACKAGE = 'Claude_pzs8sxrjxfjjc';

function roots(host: Host): string[] {
  const { join } = pathsOf(host);
  const usual = join(settingsRoot(host), 'Claude', SESSIONS);
  if ((host.layout ?? host.platform) !== 'win32') return [usual];

  return [usual, join(localAppData(host), 'Packages', WINDOWS_PACKAGE, 'LocalCache', 'Roaming', 'Claude', SESSIONS)];
}

/** Claude Desktop's Cowork, which runs Claude Code with a folder of its own for each session. */
export const cowork = fileSource({
  name: 'claude-cowork',
  assistant: 'Claude Cowork',
  aliases: ['cowork'],
  hint: 'A session that ran in the cloud leaves no transcript on this machine.',
  ownFiles: {
    others: roots,
    patterns: [/\/local_[\w-]+\/(?:audit\.jsonl|\.audit-key)$/, /\/local_[0-9a-f-]{36}\.json$/],
  },
  roots,
  isUsual: (root) => !root.includes(WINDOWS_PACKAGE),
  skipReason: 'has no conversation on this machine',
  locator: () => import('./locate.ts'),
  describe: async (main) => (await import('./read.ts')).describeSession(main),
  read: async (...args) => (await import('./read.ts')).read(...args),
});
