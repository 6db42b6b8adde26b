import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { assistant, hostAt, scratch, tool, transcript, user, writeFiles } from '@vibe-replay/discovery/testing';
import { fileHunks } from '@vibe-replay/model';
import { Library } from '../library.ts';
import { pathOf, uuid } from '../testing.ts';
import { parseTarget } from './target.ts';
import { why } from './why.ts';

/** A function of its own, among lines that every function has. */
export const code = (name, lines = 3) =>
  [
    `export function ${name}(order) {`,
    ...Array.from({ length: lines }, (_, n) => `  const ${name}Part${n} = lookup(order, '${name}', ${n});`),
    '  if (!order) {',
    '    return null;',
    '  }',
    '  return result;',
    '}\n',
  ].join('\n');

/** A real repository and the sessions that work in it, on one clock. */
export class World {
  readonly home = realpathSync(scratch());
  readonly root: string;
  now = Date.UTC(2026, 2, 2, 9);
  private sessions = 0;

  constructor(name = 'shop') {
    this.root = join(this.home, name);
    mkdirSync(this.root);
    this.git(['init', '-q', '-b', 'main']);
  }

  get host() {
    return hostAt(this.home, { cwd: this.root, env: { PATH: process.env.PATH, HOME: this.home }, now: () => this.now });
  }

  wait(minutes) {
    this.now += minutes * 60_000;
  }

  git(args, { cwd = this.root, author = 'Sam' } = {}) {
    const date = `${this.now / 1000} +0200`;
    const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) => [
      [`GIT_${role}_NAME`, author],
      [`GIT_${role}_EMAIL`, 'sam@example.org'],
      [`GIT_${role}_DATE`, date],
    ]);
    return execFileSync('git', args, {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
      env: { ...this.host.env, ...Object.fromEntries(identity) },
    });
  }

  head = (cwd = this.root) => this.git(['rev-parse', 'HEAD'], { cwd }).trim();

  read = (path, cwd = this.root) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : '');

  /** A person's own edit. */
  append(path, text, cwd = this.root) {
    writeFiles(cwd, { [path]: this.read(path, cwd) + text });
  }

  commit(subject, { flags = [], ...where } = {}) {
    this.wait(20);
    this.git(['add', '-A'], where);
    this.git(['commit', '-q', '--allow-empty', '-m', subject, ...flags], where);
    return this.head(where.cwd);
  }

  /** A Claude Code session whose calls really happen. */
  session(prompt, cwd = this.root, shared = {}) {
    const number = ++this.sessions;
    const records = [];
    const record = (...more) => {
      for (const each of more.flat()) {
        records.push({ ...each, timestamp: new Date(this.now).toISOString() });
        this.now += 1000;
      }
      writeFiles(this.home, {
        [pathOf(number)]: transcript(records, { sessionId: uuid(number), cwd, ...shared }, `s${number}-`),
      });
      return session;
    };
    const session = {
      id: uuid(number),
      record,
      say: (text) => record(assistant(text)),
      change: (path, change, { fails = false } = {}) => {
        const before = this.read(path, cwd);
        const content = change(before);
        if (!fails) writeFiles(cwd, { [path]: content });
        const structuredPatch = fileHunks(before, content).map(({ diff, ...hunk }) => ({
          ...hunk,
          lines: diff.split('\n'),
        }));
        const toolUseResult = {
          type: before ? 'update' : 'create',
          content,
          originalFile: before || null,
          structuredPatch,
        };
        return record(
          tool('Write', { file_path: join(cwd, path), content }, 'Done', { is_error: fails, toolUseResult }),
        );
      },
      append: (path, text, options?) => session.change(path, (before) => before + text, options),
      run: (...args) =>
        record(
          tool(
            'Bash',
            { command: `git ${args.map((arg) => (/ /.test(arg) ? `"${arg}"` : arg)).join(' ')}` },
            this.git(args, { cwd }),
          ),
        ),
      commit: (subject, ...flags) => {
        session.run('add', '-A').run('commit', ...flags, '-m', subject);
        return this.head(cwd);
      },
    };
    this.wait(30);
    return record(user(prompt));
  }

  async why(text) {
    return (await why(await Library.open(this.host), parseTarget(this.host, text))).links;
  }
}
