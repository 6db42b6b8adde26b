import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Part } from '@vibe-replay/discovery';
import { UserError } from '@vibe-replay/model';
import { sha256, statOf, writeAtomically } from '@vibe-replay/platform';
import { type ArchivedFile, gzipPath } from '../entry.ts';
import { type Content, withContent } from './file-content.ts';

const MAX_TRIES = 3;

class Rewritten extends UserError {}

export const isIntact = (entryPath: string, file: ArchivedFile): boolean =>
  statOf(gzipPath(entryPath, file.sha256))?.size === file.gzipSize;

/** Each piece is a gzip member of its own, and gunzip joins them. */
export function compress(path: string, content: Content, expected: string, target: string): void {
  const hash = createHash('sha256');
  let size = 0;
  function* members(): Generator<Uint8Array> {
    for (const chunk of content.size ? content.chunks() : [new Uint8Array()]) {
      hash.update(chunk);
      size += chunk.length;
      yield gzipSync(chunk);
    }
  }
  writeAtomically(target, members(), {
    beforeReplace() {
      if (size !== content.size || hash.digest('hex') !== expected)
        throw new Rewritten(`${path} kept being rewritten while it was copied. Try again.`);
    },
  });
}

export interface Stored {
  file: ArchivedFile;
  /** Whether all of the earlier content is at its start. */
  extendsEarlier: boolean;
}

/** Puts a part's content beside an entry, unless it is there. `known` are the files that the entry already has. */
export function storePart(part: Part, entryPath: string, known: ArchivedFile[], earlier?: ArchivedFile): Stored {
  const { path, excerpt } = part;
  const stat = excerpt ? null : statOf(path);
  if (earlier && stat?.size === earlier.size && stat.mtimeMs === earlier.mtimeMs && isIntact(entryPath, earlier))
    return { file: { ...earlier, path, gone: undefined }, extendsEarlier: true };

  const store = (content: Content): Stored => {
    const { size, mtimeMs } = content;
    const hash = sha256(content.chunks());
    const target = gzipPath(entryPath, hash);
    if (!known.some((file) => file.sha256 === hash && isIntact(entryPath, file))) compress(path, content, hash, target);
    const isSame = hash === earlier?.sha256;
    return {
      file: {
        path,
        size,
        // A shared database's time moves with every other chat.
        mtimeMs: excerpt && isSame ? earlier.mtimeMs : mtimeMs,
        sha256: hash,
        gzipSize: statSync(target).size,
        excerpt: excerpt ? true : undefined,
      },
      extendsEarlier:
        !earlier || isSame || (size > earlier.size && sha256(content.chunks(earlier.size)) === earlier.sha256),
    };
  };
  for (let tries = 1; ; tries++) {
    try {
      return withContent(part, store);
    } catch (error) {
      if (!(error instanceof Rewritten) || tries === MAX_TRIES) throw error;
    }
  }
}
