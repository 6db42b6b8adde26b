import type { AiShare, Listing } from '@vibe-replay/discovery';
import { type Library, openCommand } from '@vibe-replay/history';
import type { Answer, Commit, Link } from '@vibe-replay/history/links';
import { oneLine, plural } from '@vibe-replay/model';
import { maskValue, type OwnRules } from '@vibe-replay/privacy';
import { host } from '../host.ts';
import { formatAge, shortIds } from './listing-text.ts';
import { out } from './terminal.ts';

const QUOTE_LENGTH = 420;
const CUT_OFF =
  '  This shallow clone lacks the commit’s parent, so its changes are unknown. Run "git fetch --unshallow".';
const INDENT = ' '.repeat(15);

function wrapped(text: string): string {
  const width = Math.max(20, Math.min(process.stdout.columns || 1000, 1000) - INDENT.length - 1);
  return (text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, 'gu')) ?? []).join(`\n${INDENT}`);
}

const row = (label: string, text: string): string => `    ${out('dim', label.padEnd(11))}${text}`;

function linkLines(
  { listing, sessionId, title, step, confidence, evidence, reason, prompt, reasoning }: Link,
  id: string,
  rules: OwnRules,
): string[] {
  const name = title ? oneLine(title, 70) : `Session ${oneLine(sessionId, 60)}`;
  return [
    `  ${out('bold', name)}  ${out('dim', listing ? `${listing.assistant}${step ? ` · step ${step}` : ''}` : 'not on this machine')}`,
    row(
      'confidence',
      `${out(evidence === 'guess' ? 'yellow' : 'green', `${Math.round(confidence * 100)}%`)}  ${maskValue(reason, rules)}`,
    ),
    prompt && row('prompt', wrapped(oneLine(prompt.text, QUOTE_LENGTH))),
    reasoning && row('reasoning', wrapped(oneLine(reasoning.text, QUOTE_LENGTH))),
    listing && row('open', openCommand(listing, step, id)),
  ].flatMap((line) => line || []);
}

function shareText({ percent, composerLines, tabLines, humanLines }: AiShare): string {
  const counts = Object.entries({ agent: composerLines, Tab: tabLines, human: humanLines }).flatMap(([who, count]) =>
    count === null ? [] : `${count} ${who}`,
  );
  return `  Cursor’s own count: ${[percent !== null && `${percent}% AI`, counts.length > 0 && `added lines: ${counts.join(', ')}`].filter(Boolean).join('; ')}`;
}

function heading(commit: Commit | null, rules: OwnRules): string {
  if (!commit?.hash) return out('yellow', commit?.subject ?? 'In no commit');
  const [subject = '', author] = maskValue([commit.subject, commit.author.replace(/ <.*/, '')], rules);
  const facts = `${author} · ${formatAge(new Date(commit.authorTime).toISOString(), host.now())}`;
  return `${out('yellow', commit.hash.slice(0, 7))} ${oneLine(subject, 100)}  ${out('dim', oneLine(facts, 80))}`;
}

/** Each commit with its links. Of several commits, those without any are only counted. */
export function answerText(
  { commits, links }: Answer,
  { listings: all, rules }: Library,
  shares: Map<string, AiShare>,
): string {
  const ids = shortIds(all);
  const none = commits.some(({ lacksContents }) => lacksContents)
    ? 'No session was found for'
    : 'No session is known to be behind';
  const blocks = [...commits, null].flatMap((commit) => {
    const own = links.filter((link) => link.commit === commit);
    const share = shares.get(commit?.hash ?? '');
    if (!own.length && !share && !(commit && commits.length === 1)) return [];
    const lines = own.flatMap((link) => linkLines(link, ids[all.indexOf(link.listing as Listing)] ?? '', rules));
    return [
      heading(commit, rules),
      ...(share ? [out('dim', shareText(share))] : []),
      ...(own.length ? lines : [commit?.isCutOff ? CUT_OFF : `  ${none} this.`]),
    ].join('\n');
  });
  const unlinked = commits.filter((commit) => commit.hash && !links.some((link) => link.commit === commit)).length;
  if (commits.length > 1 && unlinked)
    blocks.push(out('dim', `${none} ${unlinked} of ${plural(commits.length, 'commit')}.`));
  return blocks.join('\n\n') || 'There is no commit to explain.';
}
