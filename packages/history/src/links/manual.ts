import { join } from 'node:path';
import { fields, isoTime, string, strings, UserError } from '@vibe-replay/model';
import { DataFile, type Host, LiveDatabase, ownFiles, stampOf, statOf, withLock } from '@vibe-replay/platform';
import { oldLinksIn, oldLinksPath } from './cursor-chat-history-mcp.ts';

export interface ManualLink {
  sessionId: string;
  /** A whole hash, unless an imported link had less. */
  commit: string;
  repository: string | null;
  /** With the subject, this finds the commit again after a rebase. */
  authorTime: number | null;
  subject: string | null;
  files: string[];
  confidence: number;
  createdAt: string | null;
}

interface Stored {
  version: 1;
  links: ManualLink[];
  /** Each link is imported once, so that one which was removed stays so. */
  imported: { stamp: string; keys: string[] };
}

function checkLink(value: unknown): ManualLink {
  const { sessionId, commit, repository, authorTime, subject, files, confidence, createdAt } = fields(value);
  if (typeof sessionId !== 'string' || typeof commit !== 'string' || !/^[0-9a-f]{4,64}$/.test(commit))
    throw new Error('a link has no session or commit');
  return {
    sessionId,
    commit,
    repository: string(repository),
    authorTime: typeof authorTime === 'number' ? authorTime : null,
    subject: string(subject),
    files: strings(files),
    confidence: typeof confidence === 'number' ? Math.max(0, Math.min(1, confidence)) : 1,
    createdAt: isoTime(createdAt),
  };
}

function checkStored(value: unknown): Stored {
  const { version, links, imported } = fields(value);
  if (version !== 1 || !Array.isArray(links)) throw new Error('it is not a list of links');
  return {
    version,
    links: links.map(checkLink),
    imported: { stamp: string(fields(imported).stamp) ?? '', keys: strings(fields(imported).keys) },
  };
}

const keyOf = ({ sessionId, commit }: ManualLink): string => `${sessionId} ${commit}`;

/** The links that the user has stated. They are data, and nothing that is computed ever replaces one. */
export class ManualLinks {
  private readonly file: DataFile<Stored>;

  constructor(private readonly host: Host) {
    this.file = new DataFile(
      join(ownFiles(host).data, 'links.json'),
      { version: 1, links: [], imported: { stamp: '', keys: [] } },
      checkStored,
    );
  }

  private change<Result>(edit: (stored: Stored) => Result): Promise<Result> {
    return withLock(`${this.file.path}.lock`, () => {
      const stored = this.file.read();
      const result = edit(stored);
      this.file.write(stored);
      return result;
    });
  }

  /** Gives how many links were new. */
  async import(path: string): Promise<number> {
    if (!statOf(path)?.isFile()) throw new UserError(`There is no file ${path}.`);
    const stamp = stampOf(path) + stampOf(`${path}-wal`);
    const old = (await LiveDatabase.use(path, this.host.platform, oldLinksIn)).map(checkLink);
    return this.change(({ links, imported }) => {
      const known = new Set([...imported.keys, ...links.map(keyOf)]);
      const fresh = old.filter((link) => !known.has(keyOf(link)));
      links.push(...fresh);
      Object.assign(imported, { stamp, keys: [...new Set([...imported.keys, ...old.map(keyOf)])] });
      return fresh.length;
    });
  }

  /** Takes in what is new in cursor-chat-history-mcp's file first. If that cannot be read, `link import` says why. */
  async all(): Promise<ManualLink[]> {
    const stored = this.file.read();
    const old = oldLinksPath(this.host);
    if (!statOf(old) || stored.imported.stamp === stampOf(old) + stampOf(`${old}-wal`)) return stored.links;
    await this.import(old).catch(() => 0);
    return this.file.read().links;
  }

  add(link: ManualLink): Promise<void> {
    return this.change((stored) => {
      stored.links = [...stored.links.filter((each) => keyOf(each) !== keyOf(link)), link];
    });
  }

  remove(link: ManualLink): Promise<void> {
    return this.change((stored) => {
      stored.links = stored.links.filter((each) => keyOf(each) !== keyOf(link));
    });
  }
}
