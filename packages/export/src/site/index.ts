export { HEAD_BYTES } from '@vibe-replay/replay-file';
export { entryOf, entryOfReview, obstacleIn, REPLAY_NAME, replayName, type SiteEntry } from './entry.ts';
export { INDEX_NAME, readIndex } from './list.ts';
export { indexPage } from './page.ts';
