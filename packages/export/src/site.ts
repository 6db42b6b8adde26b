export { HEAD_BYTES } from '@vibe-replay/replay-file';
export { entryOf, obstacleIn, REPLAY_NAME, replayName, type SiteEntry } from './site-entry.ts';
export { INDEX_NAME, readIndex } from './site-list.ts';
export { indexPage } from './site-page.ts';
