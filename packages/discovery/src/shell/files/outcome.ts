import { baseName, type ShellCall } from '@vibe-replay/model';
import { anyOf, valuesOf } from '../arguments.ts';
import type { Program } from '../parse/program.ts';

/** These say so when they fail, and seldom do. */
const DEPENDABLE =
  anyOf(`(?:) : true echo printf cat tee mkdir touch chmod cp mv rm rmdir g?sed perl pwd date source \\. sleep head tail wc gofmt
  (?:set|add)-content out-(?:file|null) (?:new|remove|copy|move|rename)-item write-(?:host|output)`);
const INTERPRETER = anyOf('python[\\d.]* py node ruby');
const NOTHING_RAN =
  /^(?:\S*sh|\(eval\)|eval)\b.{0,40}(?:syntax error|parse error|unexpected EOF|unmatched)|^ParserError|^.{0,40}\bcd:.{0,200}(?:no such file|not a directory)/im;
const COMPLAINT =
  /no such file|no matches found|permission denied|not permitted|read-only file|(?:is|not) a directory|cannot |can't |did not match|does not (?:exist|apply)|is denied|^(?:fatal|error): /i;
const CRASH = /^(?:Traceback \(most recent|Node\.js v\d|[ \t]*File "<\w+>", line|-e?:\d+:)/m;

/** A script given in the line shows its failure as a trace. */
const isDependable = (program: Program): boolean =>
  DEPENDABLE.test(program.name) ||
  (program.name === 'git' && /^(?:add|rm|mv|status)$/.test(valuesOf(program)[0] ?? '')) ||
  (INTERPRETER.test(program.name) && program.stdin !== null);

export type Fate = 'done' | 'perhaps' | 'failed';

/** Judges, from how a call ended and what it printed, whether each of its programs did its work. */
export class Outcome {
  private readonly fates = new Map<Program, Fate>();
  private readonly complaints: string[];

  constructor(programs: Program[], { status, output }: ShellCall) {
    const text = output ?? '';
    const lines = text.split('\n').filter((line) => line.length < 500);
    this.complaints = lines.filter((line) => COMPLAINT.test(line)).slice(0, 50);
    const speakers = new Set(lines.map((line) => /^([\w-]+) ?: /.exec(line)?.[1]?.toLowerCase()));
    const missing = new Set(
      lines.flatMap((line) => /([\w.-]+): (?:command )?not found$|command not found: (\S+)/.exec(line)?.slice(1) ?? []),
    );
    const nothingRan = NOTHING_RAN.test(text);
    const crashed = CRASH.test(text);
    const lastSuspect = programs.findLastIndex((program) => program.decides && !isDependable(program));
    /** Whether a program that may have failed stands before this one: in its `&&` chain, or where it ends the call. */
    let [chainMayBreak, mayHaveEnded] = [false, false];
    programs.forEach((program, index) => {
      const { name, surelyRan, conditional, decides } = program;
      const succeeded = status === 'ok' && decides && !conditional;
      const spoke = !succeeded && (speakers.has(name) || (crashed && INTERPRETER.test(name)));
      if (surelyRan && !decides) chainMayBreak = false;
      const started = !conditional && !mayHaveEnded && (surelyRan || !chainMayBreak);
      const isBlamed = status === 'failed' && decides && !(isDependable(program) && index < lastSuspect);
      if (nothingRan || missing.has(name) || program.place !== 'here') this.fates.set(program, 'failed');
      else this.fates.set(program, started && !isBlamed && !spoke ? 'done' : 'perhaps');
      const mayHaveFailed = !succeeded && !program.piped && (spoke || !isDependable(program));
      chainMayBreak ||= mayHaveFailed;
      mayHaveEnded ||= mayHaveFailed && decides && status !== 'ok';
    });
  }

  /** How a program's work on these files ended. */
  of(program: Program, paths: string[]): Fate {
    const names = paths.map(baseName);
    const isNamed = (line: string): boolean => line.split(/[\s'"`‘’:/\\]+/).some((word) => names.includes(word));
    // A later program can complain that a file is gone.
    const isOwn = (line: string): boolean =>
      /^(?:\S*sh|\(eval\)|fatal|error)\b/.test(line) || line.toLowerCase().startsWith(program.name || ':');
    return this.complaints.some((line) => isOwn(line) && isNamed(line))
      ? 'failed'
      : (this.fates.get(program) ?? 'failed');
  }
}
