// The benchmark's inputs. Each is made once, from a fixed seed, and again when this folder's code changes.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { WORK } from '../measure.js';
import { writeCursorDatabase, writeCursorTranscript } from './cursor.js';
import { manyFiles, ordinaryWork, rewrites } from './sessions.js';
import { Text } from './text.js';
import { Transcript } from './transcript.js';

const sources = readdirSync(import.meta.dirname).map((name) => readFileSync(join(import.meta.dirname, name)));
const FOLDER = join(WORK, 'inputs', createHash('sha256').update(Buffer.concat(sources)).digest('hex').slice(0, 8));
if (!existsSync(FOLDER)) rmSync(join(WORK, 'inputs'), { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });

async function input(name, write) {
  const path = join(FOLDER, name);
  if (existsSync(path)) return path;
  console.error(`Generating ${name}…`);
  const unfinished = `${path}.unfinished`;
  rmSync(unfinished, { recursive: true, force: true });
  await write(unfinished);
  renameSync(unfinished, path);
  return path;
}

function writeSession(seed, project, pathOf, fill) {
  const transcript = new Transcript(new Text(seed), `/home/dev/${project}`, pathOf);
  fill(transcript);
  transcript.close();
}

const session = (name, fill) => input(`${name}.jsonl`, (path) => writeSession(0, 'app', () => path, fill));

/** A Claude Code session for each size, in megabytes. */
function writeSessions(home, sizes, projects) {
  for (const [number, megabytes] of sizes.entries()) {
    const project = `app${number % projects}`;
    const pathOf = (id) => join(home, '.claude', 'projects', `-home-dev-${project}`, `${id}.jsonl`);
    writeSession(number + 1, project, pathOf, (transcript) => ordinaryWork(transcript, megabytes));
  }
}

export const ordinarySession = (megabytes) => session(`${megabytes}-mb`, (each) => ordinaryWork(each, megabytes));

export const rewritingSession = (hasDiffs) =>
  session(hasDiffs ? 'rewrites-with-diffs' : 'rewrites', (each) => rewrites(each, hasDiffs));

export const sessionOfFiles = (count) => session(`${count}-files`, (each) => manyFiles(each, count));

export const homeOf = (count, megabytes, projects) =>
  input(`home-${count}-of-${megabytes}-mb-in-${projects}`, (home) =>
    writeSessions(home, Array(count).fill(megabytes), projects),
  );

export const cursorDatabase = (gigabytes) =>
  input(`${gigabytes}-gb.vscdb`, (path) => writeCursorDatabase(path, gigabytes));

/** 129 Claude Code sessions of 855 MB in all, 138 Cursor transcripts, and 310 chats in a database of 1.24 GB. */
export const heavyHome = () =>
  input('heavy-home', async (home) => {
    writeSessions(home, [...Array(70).fill(0.5), ...Array(42).fill(4), ...Array(14).fill(22), 59, 100, 185], 12);
    for (let number = 0; number < 138; number++)
      writeCursorTranscript(new Text(2_000_000 + number), join(home, '.cursor/projects', `home-dev-app${number % 12}`));
    await writeCursorDatabase(join(home, '.config/Cursor/User/globalStorage/state.vscdb'), 1.24);
  });
