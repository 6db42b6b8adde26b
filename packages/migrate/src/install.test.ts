import { claudeCode } from '@vibe-replay/discovery';
import { hostAt } from '@vibe-replay/discovery/testing';
import { expect, test } from 'vitest';
import { workingDirectory } from './install.ts';

test('a Windows project gets a capital drive letter, and a folder with no leading dash', async () => {
  const host = hostAt('C:\\Users\\Sam', { platform: 'win32' });
  const cwd = workingDirectory('c:\\w\\my app', host.home, host);
  const writer = await claudeCode.writer();
  expect(writer.placementOf({ id: 'id', lines: [] }, cwd, host).path).toBe(
    'C:\\Users\\Sam\\.claude\\projects\\C--w-my-app\\id.jsonl',
  );
});

test.each([
  ['~/app', '/nowhere/sam/app'],
  ['relative/app', '/fallback'],
  [null, '/fallback'],
])('the project %s continues in %s', (project, cwd) => {
  expect(workingDirectory(project, '/fallback', hostAt('/nowhere/sam'))).toBe(cwd);
});
