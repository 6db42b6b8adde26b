import { lstatSync, readFileSync } from 'node:fs';
import { MAX_LINE_BYTES } from '@vibe-replay/platform';
import type { ChatReading } from './chat.ts';

/** Embeds a picture that Cursor keeps as a file. The caller builds `path` inside Cursor's own folder. */
export function addImageFile(path: string | null, { builder, used }: Pick<ChatReading, 'builder' | 'used'>): string[] {
  const stat = path ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (path && stat?.isFile() && stat.size <= MAX_LINE_BYTES) {
    used?.files.add(path);
    return builder.addImage(readFileSync(path, 'base64'));
  }
  builder.note('An attached image is no longer in Cursor’s folder.');
  return [];
}
