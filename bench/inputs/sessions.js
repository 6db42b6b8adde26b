// What happens in a made-up session. Each function fills a `Transcript`.
import { fileOf, hunkOf } from './transcript.js';

const newPath = (text) => `src/${text.word()}/${text.name()}${text.below(100)}.${text.below(4) ? '' : 'test.'}ts`;

function runTests(session, path) {
  const { text } = session;
  const [passed, failed] = [text.size(5, 400), text.below(4) ? 0 : 1];
  const failure = failed ? ` FAIL  ${path} > ${text.phrase(5)}\nError: ${text.phrase(8)}\n` : '';
  const counts = `      Tests  ${failed ? '1 failed | ' : ''}${passed} passed (${passed + failed})`;
  const output = `${text.log(text.size(2, 60))}\n${failure}\n${counts}`;
  session.shell(
    `cd ${session.cwd} && npx vitest run ${text.below(5) ? `${path} ` : ''}2>&1 | tail -80`,
    output,
    failed > 0,
  );
}

function grep(session) {
  const { text } = session;
  const lines = text.many(text.size(2, 40), () => `${newPath(text)}:${text.below(400)}:${text.statement()}`);
  const [pattern, content] = [text.name(), lines.join('\n')];
  if (text.below(2)) session.shell(`grep -rn "${pattern}" src --include='*.ts' | head -40`, content);
  else session.call('Grep', { pattern }, content, { mode: 'content', content, numLines: lines.length });
}

/** Reads or makes a file, works on it, and tests it. */
function workOnFile(session) {
  const { text } = session;
  const [path, lines] = [newPath(text), text.code(text.size(30, 700))];
  const way = text.below(10);
  if (way < 2) session.write(path, lines);
  else if (way < 3) session.shell(`cat > ${path} <<'EOF'\n${fileOf(lines)}EOF`, '');
  else session.read(path, lines);
  if (!text.below(3)) session.think(text.prose(text.size(2, 20)));
  for (let edits = text.below(4); edits > 0; edits--) {
    session.reply(text.prose(text.size(1, 4)));
    session.edit(path, lines);
  }
  if (text.below(2)) grep(session);
  if (text.below(2)) runTests(session, path);
  if (!text.below(3)) session.shell(`node scripts/${text.word()}.js --${text.word()}`, text.log(text.size(1, 40)));
  if (!text.below(50)) session.shell('cat .env', `API_TOKEN=${text.hex(32)}\nOWNER=${text.word()}@${text.word()}.dev`);
}

/** Ordinary work: prompts, reads, edits, searches, tests and commits, and now and then a secret. */
export function ordinaryWork(session, megabytes) {
  const { text } = session;
  const isFull = () => session.bytes >= megabytes * 1e6;
  while (!isFull()) {
    session.prompt(text.prose(text.size(1, 8)) + (text.below(200) ? '' : ' See SessionHookController.'));
    for (let files = text.size(1, 12); files > 0 && !isFull(); files--) workOnFile(session);
    if (!text.below(3)) {
      const subject = `Change ${text.phrase(5)}`;
      session.shell(`git add -A && git commit -m "${subject}"`, `[main ${text.hex(7)}] ${subject}\n 3 files changed`);
    }
    session.reply(text.prose(text.size(3, 20)));
  }
}

/** One file of 10,000 lines, written whole 100 times, with 20 lines changed all over it each time. A sub-agent's results hold no diff. */
export function rewrites(session, hasDiffs) {
  const { text } = session;
  let lines = text.code(10_000);
  session.prompt(text.prose(2));
  session.write('src/large.ts', lines);
  for (let round = 0; round < 100; round++) {
    const next = [...lines];
    const hunks = text.many(20, (part) => {
      const at = part * 500 + (1 + text.below(48)) * 10 + 1 + text.below(7);
      next[at] = text.statement();
      return hunkOf(lines, at, 1, [next[at]]);
    });
    session.reply(text.prose(1));
    if (hasDiffs) session.write('src/large.ts', next, lines, hunks);
    else session.call('Write', { file_path: `${session.cwd}/src/large.ts`, content: fileOf(next) }, 'File written');
    lines = next;
  }
}

/** Edits this many small files. After every five, an `rm` names a file, a folder or a pattern. */
export function manyFiles(session, count) {
  const { text } = session;
  for (let group = 0; group < count / 5; group++) {
    if (group % 10 === 0) session.prompt(text.prose(2));
    const folder = `src/${text.word()}${group}`;
    const paths = text.many(5, (n) => `${folder}/${text.name()}${n}.${n ? 'ts' : 'js'}`);
    for (const [n, path] of paths.entries()) {
      if (n % 2) session.edit(path, text.code(20));
      else session.write(path, text.code(20));
    }
    session.shell(`rm ${[paths[1], `-rf ${folder}`, `${folder}/*.js`, `-f src/*/${text.name()}*.ts`][group % 4]}`, '');
  }
}
