import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { findSessions } from '@vibe-replay/catalogue';
import { NO_PROGRESS } from '@vibe-replay/discovery';
import { assistant, hostAt, SESSION_ID, transcript, user } from '@vibe-replay/discovery/testing';
import { archiveSessions } from './keep/write.ts';
import { archiveFolder } from './locate.ts';
import { copiesIn } from './read/copies.ts';

export const PROJECT = '.claude/projects/-srv-app';
export const MAIN = `${PROJECT}/${SESSION_ID}.jsonl`;
export const SIDE = `${PROJECT}/${SESSION_ID}/tool-results/out.txt`;

export const chat = (...texts) => transcript(texts.map((text, index) => (index % 2 ? assistant(text) : user(text))));

export const listed = async (home) => (await findSessions(hostAt(home))).listings;

export const loaded = async (home, id = SESSION_ID) =>
  (await listed(home)).find((listing) => listing.id === id).load(NO_PROGRESS);

export const spoken = async (home, id?) => (await loaded(home, id)).events.map(({ text }) => text);

export async function spokenInCopies(home) {
  const copies = copiesIn((await findSessions(hostAt(home))).archive.entries, hostAt(home));
  return Promise.all(copies.map(async (copy) => (await copy.load(NO_PROGRESS)).events.map(({ text }) => text)));
}

export const archived = async (home) =>
  (await archiveSessions(await listed(home), hostAt(home), NO_PROGRESS)).sessions.map(({ outcome }) => outcome);

export function archiveFiles(home, ending) {
  const folder = archiveFolder(hostAt(home));
  return readdirSync(folder, { recursive: true }).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
}

export const contents = (home) => archiveFiles(home, '.gz').map((path) => gunzipSync(readFileSync(path)));
