export { commentedSessions, prepareOver } from './earlier-copy.ts';
export { freeName, isSource } from './names.ts';
export { whyProtected } from './protected.ts';
