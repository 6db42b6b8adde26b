import { isMarker, mainStep } from '../../session/events.ts';
import type { Prompt, Session } from '../../session/types.ts';
import { turnsOf } from '../../tasks/turns.ts';
import { withoutMarkup } from '../../tasks/words.ts';
import { projectPath } from '../../text/file-kinds.ts';
import { oneLine } from '../../text/text.ts';
import type { Finding } from './rows.ts';

/** What programs print, which is the same whatever language the user writes in. */
const PASTED_ERROR = [
  /(?:^|[\s(:])(?:[A-Z][\w.]*)(?:Error|Exception)\)?:(?:\s|$)|^\s*(?:Uncaught |(?:Runtime|Build) \w*Error$)/,
  /^\s*(?:Error|error(?:\[\w+\])?|fatal|panic): [^\s|]+ [^|=].*[^,;{]$|^\s*npm (?:error|ERR!) |\[ERROR\] |\bERROR(?::| \()/,
  /^Traceback \(most recent|^\s*at \S.*[(/\\].*:\d+(?::\d+)?\)?$|^\S+:\d+:in [`']|^thread '.*' panicked/,
  /\berror (?:TS|CS)\d+:|^\S+:\d+:\d+: error|^(?:FAIL|FAILED|--- FAIL:) +\S|\b50[0234] \(?(?:Internal Server Error|Bad Gateway)/,
];

/** A line of code or of a specification, which only speaks of an error. */
const ABOUT_AN_ERROR =
  /\b(?:except|catch|rescue|raises?|throws?|should|must|returns?|prints?|class|expect\w*)\b.*(?:Error|Exception|ERROR)/;

// Structure decides first. These add the plainest ways to say so, at the start of a prompt.
const BROKEN = [
  /\b(?:(?:it|this|that)(?:['’]s| is)? (?:still )?(?:not working|doesn['’]?t work|does not work|didn['’]?t work|broken|crashes))\b/,
  /\b(?:still (?:broken|fail(?:s|ing)|crash(?:es|ing)|not working|doesn['’]?t work)|(?:is|are)(?: not|n['’]t) (?:working|loading|showing|rendering|updating)|no longer works|seems? (?:not to|to not) work)\b/,
  /\b(?:(?:getting|got) (?:an|this|the same) (?:error|issue)|still (?:seeing|getting)|something(?:['’]?s| is)? wrong|(?:ci|build|tests?) (?:is|are) (?:failing|broken)|you (?:broke|break))\b|^fix (?:the|this) error|\bi still (?:see|get)\b/,
  /还是(?:不行|报错|失败)|报错了|動きません|動かない|エラーが出|(?:sigue sin|no|não) funciona\b|ne (?:marche|fonctionne) (?:toujours )?pas|funktioniert (?:immer noch )?nicht|не работает/,
];
const OBJECTION = [
  /^(?:no[,.!] *)?(?:(?:this|that)(?:['’]s| is| seems) (?:wrong|incorrect|not (?:correct|right|what i))|why did you (?:delete|remove|change|create|add)|you (?:removed|deleted) |i (?:didn['’]?t|did not|never) ask|i(?:['’]ve| have)? (?:reverted|undid|undone) (?:your|that|it|th[eo]se))/,
  /^(?:no[,.!] *)?(?:please )?(?:revert|undo) (?:it|that|this|your|the last)\b|^(?:i (?:do not|don?['’]?t|dnt) like|it['’]?s not good)\b|^(?:不对|改错了|撤销)/,
];
/** "If it doesn't work, try…" reports nothing. */
const SUPPOSES = /\b(?:if|when|unless|whether|in case|should|make sure|ensure)\b|如果/;

const READ_LENGTH = 20_000;
const QUOTE_LENGTH = 90;
/** A prompt speaks of a change only if one was made within this many turns before it. */
const RECENT_TURNS = 3;

const ERROR = 'After a change, the user reported';
const OBJECTED = 'After a change, the user objected:';

function reportIn({ text }: Prompt): { text: string; quote: string } | null {
  const lines = text
    .slice(0, READ_LENGTH)
    .split('\n')
    .map((line) => line.slice(0, 300).trimEnd());
  const pasted = lines.find((line) => PASTED_ERROR.some((pattern) => pattern.test(line)) && !ABOUT_AN_ERROR.test(line));
  if (pasted) {
    // A line of a stack says less than the message above it.
    const above = lines.slice(0, lines.indexOf(pasted)).findLast((line) => /error|exception/i.test(line));
    return { text: ERROR, quote: (/^\s*at /.test(pasted) && above) || pasted };
  }
  const [opening = ''] = withoutMarkup(text).split('\n', 1);
  const sentences = opening
    .slice(0, 200)
    .toLowerCase()
    .split(/[.!?] +| [-–—] |。/);
  const says = (patterns: RegExp[]): boolean =>
    sentences.some((sentence) => !SUPPOSES.test(sentence) && patterns.some((pattern) => pattern.test(sentence)));
  if (says(OBJECTION)) return { text: OBJECTED, quote: opening };
  return says(BROKEN) ? { text: ERROR, quote: opening } : null;
}

/** Errors that the user brought back after a change, and objections to one. */
export function userReports({ events, changes, project }: Session): Finding[] {
  const changedAt = new Set(
    changes.flatMap(({ path, steps }) => (projectPath(path, project) ? steps.map(mainStep) : [])),
  );
  const findings: Finding[] = [];
  let turnsSinceChange = Number.POSITIVE_INFINITY;
  for (const turn of turnsOf(events)) {
    turnsSinceChange++;
    for (const event of turn) {
      if (changedAt.has(mainStep(event.step))) turnsSinceChange = 0;
      if (isMarker(event)) turnsSinceChange = Number.POSITIVE_INFINITY;
      if (event.type !== 'prompt' || event.delegated || turnsSinceChange > RECENT_TURNS) continue;
      const report = reportIn(event);
      // An error that is pasted while the work goes on is most often the one that it is to mend.
      if (!report || (report.text === ERROR && event.midTurn && !turnsSinceChange)) continue;
      const name = `“${oneLine(report.quote, QUOTE_LENGTH)}”`;
      findings.push({ step: event.step, kind: 'user-reported', text: report.text, name });
    }
  }
  return findings;
}
