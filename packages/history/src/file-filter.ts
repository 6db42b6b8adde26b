import { resolve } from 'node:path';
import { escapeRegExp } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';

const comparable = (path: string): string => path.replaceAll('\\', '/').replace(/\/\.claude\/worktrees\/[^/]+/, '');

/** Matches a path by whole names, in any case: `cart.js`, `src/cart.js`, `./src`, `*.test.js`. */
export function fileMatcher(wanted: string, host: Host): (path: string) => boolean {
  const text = comparable(/^\.\.?(?:$|[\\/])/.test(wanted) ? resolve(host.cwd, wanted) : wanted).replace(/\/$/, '');
  // Each piece between stars is found once, from the left, so that no pattern takes long.
  const [first = '', ...rest] = text.split(/\*+\/?/).map(escapeRegExp);
  const last = rest.pop();
  const middle = rest.map((piece, index) => `(?=(.*?${piece}))\\${index + 1}`).join('');
  const pattern = new RegExp(
    `${text.startsWith('/') ? '^' : '(?:^|/)'}${first}${middle}${last === undefined ? '' : `.*${last}`}(?:$|/)`,
    'i',
  );
  return (path) => pattern.test(comparable(path));
}
