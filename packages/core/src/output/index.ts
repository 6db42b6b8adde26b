export { commentedSessions, type Output, prepareOver } from './earlier-copy.ts';
export { freeName, isSameFile, isSource } from './names.ts';
export { whyProtected } from './protected.ts';
