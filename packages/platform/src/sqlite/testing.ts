import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** Starts Python's SQLite on a file and keeps it open until the test ends. Gives a way to run SQL on it. */
export function writerOn(path, journalMode) {
  const script = fileURLToPath(new URL('writer.py', import.meta.url));
  const child = spawn('python3', [script, path, journalMode], {
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.stdin.end();
    await closed;
  });
  return async (sql) => {
    child.stdin.write(`${sql}\n`);
    await Promise.race([once(child.stdout, 'data'), closed.then(() => Promise.reject(new Error('The writer ended.')))]);
  };
}
