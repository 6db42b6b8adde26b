export { assembleSession } from './assemble.ts';
export { base64Of, bytesOf } from './base64.ts';
export { Cipher, randomId, WrongPassphraseError } from './cipher.ts';
export * from './format.ts';
export { languageOfFence, languageOfPath } from './languages.ts';
export { unlockParts } from './lock.ts';
export type { Viewer } from './page.ts';
export { withRepeats } from './repeats.ts';
export { type Addition, type ReplayParts, replayParts, type WriterTools, writePage, writeReplay } from './write.ts';
