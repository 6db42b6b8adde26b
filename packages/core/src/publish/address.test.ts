import { withoutCredentials } from '@vibe-replay/model';
import { expect, test } from 'vitest';
import { isGitLab, pagesAddress } from './address.ts';

test.each([
  ['git@github.com:Ann/Shop.git', 'replays', 'https://ann.github.io/Shop/replays/'],
  ['https://ann:pass@github.com/ann/shop', 'a b/c', 'https://ann.github.io/shop/a%20b/c/'],
  ['ssh://git@ssh.github.com:443/ann/shop.git/', '', 'https://ann.github.io/shop/'],
  ['https://github.com/Ann/Ann.github.io.git', 'replays', 'https://ann.github.io/replays/'],
  ['git@gitlab.com:team/web/shop.git', 'public/replays', 'https://team.gitlab.io/web/shop/replays/'],
  ['https://gitlab.com/team/team.gitlab.io', 'public', 'https://team.gitlab.io/'],
  ['https://gitlab.com/team/shop', 'replays', null],
  ['https://github.com.example.org/ann/shop', 'replays', null],
  ['/srv/github.com/ann/shop.git', 'replays', null],
])('%s serves "%s" at %s', (url, folder, address) => {
  expect(pagesAddress(url, folder.split('/').filter(Boolean))).toBe(address);
});

test('a CNAME file that holds a domain gives the address on GitHub', () => {
  const address = (cname) => pagesAddress('git@github.com:ann/shop', ['replays'], cname);
  expect(address('docs.example.org\r\n')).toBe('https://docs.example.org/replays/');
  expect(address('not a domain')).toBe('https://ann.github.io/shop/replays/');
});

test('GitLab is known by its host, not by a path', () => {
  expect(['git@gitlab.example.org:a/b', 'https://github.com/gitlab/b'].map(isGitLab)).toEqual([true, false]);
});

test('credentials are taken out of every URL in a message', () => {
  expect(withoutCredentials("'https://ann:p@s/s@example.org/a.git?token=t' and https://t@example.org/b")).toBe(
    "'https://example.org/a.git' and https://example.org/b",
  );
});
