import { describeAttention, escapeHtml, formatNumber, plural } from '@vibe-replay/model';
import { scriptHashOf } from '../html/index.ts';
import { dotted } from '../markdown/text.ts';
import type { About, SiteEntry } from './entry.ts';
import { storedList } from './list.ts';
import { STYLES } from './styles.ts';

/** Shows the search box, which is useless without it, and keeps the rows that hold every typed word. */
const SCRIPT = `
const box = document.querySelector('input');
const count = document.querySelector('[role=status]');
const all = count.textContent;
const fold = (text) => text.normalize('NFKD').replace(/[\\u0300-\\u036f]/g, '').toLowerCase();
const rows = [...document.querySelectorAll('li')].map((row) => [row, fold(row.textContent)]);
function filter() {
  const words = fold(box.value).split(/\\s+/).filter(Boolean);
  for (const [row, text] of rows) row.hidden = !words.every((word) => text.includes(word));
  const shown = rows.filter(([row]) => !row.hidden).length;
  count.textContent = !words.length ? all : shown ? shown + ' of ' + all : 'No replay matches';
}
box.hidden = false;
box.addEventListener('input', filter);
addEventListener('pageshow', filter);
`;

const coloured = (style: string, text: string): string => `<span class="${style}">${escapeHtml(text)}</span>`;

function factsOf(about: About): string[] {
  const { project, assistant, date, files, added, removed, tests, testsFailed, cost, tasks, attention } = about;
  const lines = `${coloured('passed', `+${formatNumber(added)}`)} ${coloured('failed', `−${formatNumber(removed)}`)}`;
  return [
    dotted(tasks > 1 && plural(tasks, 'task'), files ? `${plural(files, 'file')} ${lines}` : 'No file changed'),
    escapeHtml(dotted(date?.slice(0, 10), project, assistant, cost)),
    dotted(
      attention && coloured('stopped', describeAttention(attention)),
      tests === null ? 'No test run seen' : `Tests: ${testsFailed ? coloured('failed', tests) : escapeHtml(tests)}`,
    ),
  ];
}

function row({ file, about }: SiteEntry): string {
  const title = about ? escapeHtml(about.title) : `Encrypted replay ${file.slice(0, 6)}`;
  const facts = about ? factsOf(about) : ['Opens with a passphrase'];
  return `<li><a href="${file}">${title}</a> ${facts.map((fact) => `<p>${fact}</p>`).join(' ')}</li>`;
}

/** Ordered by nothing but what the page shows, so the place of an encrypted replay gives no date away. */
const sortKey = ({ file, about }: SiteEntry): string => `${about ? `1${about.date ?? ''}` : '0'} ${file}`;

export function indexPage(unsorted: Iterable<SiteEntry>): string {
  const entries = [...unsorted].sort((a, b) => (sortKey(a) < sortKey(b) ? 1 : -1));
  const scriptHash = scriptHashOf(SCRIPT);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Replays</title>
<style>${STYLES}</style>
</head>
<body>
<main>
<header>
<h1>Replays</h1>
<p role="status">${plural(entries.length, 'replay')}</p>
<input type="search" aria-label="Filter replays" placeholder="Filter by title, project or date" hidden>
</header>
<ul>
${entries.map(row).join('\n')}
</ul>
</main>
${storedList(entries)}
<script>${SCRIPT}</script>
</body>
</html>
`;
}
