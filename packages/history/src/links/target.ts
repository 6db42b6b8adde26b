import { relative, resolve } from 'node:path';
import { formatNumber, UserError } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import { Repository, realPlace } from './repository.ts';

export type Target = { repository: Repository } & (
  | { kind: 'commits'; hashes: string[] }
  | { kind: 'file'; path: string }
  | { kind: 'lines'; path: string; first: number; last: number }
);

const MAX_RANGE = 2000;

/** `COMMIT` or `A..B`, newest first. A range leaves out merges, whose lines its other commits already have. */
export function commitsTarget(repository: Repository, text: string, wanted?: string): Target & { kind: 'commits' } {
  const [, from, dots, to] = /^(.*?)(\.\.\.?)(?![./])(.*)$/.exec(text) ?? [];
  if (!dots) return { repository, kind: 'commits', hashes: [repository.mustHashOf(text, wanted)] };
  // As in a pull request, `A...B` too means what B adds.
  const [start, end] = [from, to].map((each) => repository.mustHashOf(each || 'HEAD'));
  const hashes = repository.lines(['rev-list', '--no-merges', `--max-count=${MAX_RANGE + 1}`, `${start}..${end}`]);
  if (hashes.length > MAX_RANGE)
    throw new UserError(`${text} is over the limit of ${formatNumber(MAX_RANGE)} commits. Give a shorter range.`);
  return { repository, kind: 'commits', hashes };
}

/** What a word means to someone in `folder`: a file that exists, else commits, else a file that was deleted. */
export function parseTarget(host: Host, text: string, folder = host.cwd): Target {
  const [, name = text, first, last = first] =
    (!statOf(resolve(folder, text)) && /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/.exec(text)) || [];
  const place = realPlace(resolve(folder, name));
  const stat = statOf(place.path);
  const repository = Repository.at(host, stat?.isFile() ? place.folder : folder);
  const path = relative(repository.root, place.path).replaceAll('\\', '/');
  const wasTracked = (): boolean =>
    !repository.hashOf(text) && !!repository.ask(['rev-list', '-1', 'HEAD', '--', path])?.trim();
  if (stat?.isDirectory() && !repository.hashOf(text))
    throw new UserError(`${name} is a folder. Give a file, a commit or a range.`);
  if (first !== undefined) {
    if (!stat) throw new UserError(`There is no file ${name}.`);
    return { repository, kind: 'lines', path, first: Number(first), last: Number(last) };
  }
  const isRevision = /^[0-9a-f]{7,}$|^HEAD|[^./]\.\.|^\.\.[^./]/.test(text);
  if (stat?.isFile() || (!isRevision && wasTracked())) return { repository, kind: 'file', path };
  return commitsTarget(repository, text, 'commit or file');
}
