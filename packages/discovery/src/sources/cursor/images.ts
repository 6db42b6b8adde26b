import { lstatSync, readFileSync } from 'node:fs';
import type { SessionBuilder } from '@vibe-replay/model';
import { MAX_LINE_BYTES } from '../../lines.ts';

/** Embeds a picture that Cursor keeps as a file. The caller builds `path` inside Cursor's own folder. */
export function addImageFile(path: string | null, builder: SessionBuilder): string[] {
  const stat = path ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (path && stat?.isFile() && stat.size <= MAX_LINE_BYTES) return builder.addImage(readFileSync(path, 'base64'));
  builder.note('An attached image is no longer in Cursor’s folder.');
  return [];
}
