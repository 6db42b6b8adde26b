import {
  describeCalls,
  describeCheck,
  describeCost,
  describeMissingChecks,
  describeTrouble,
  escapeHtml,
  formatDuration,
  hasOneRequest,
  oneLine,
  plural,
  rankChecks,
} from '@vibe-replay/model';
import { END_ID, type Manifest, META, type SessionEntry } from './format.ts';

/** The built viewer. Neither text holds its own closing tag. */
export interface Viewer {
  script: string;
  styles: string;
}

const MAX_SUMMARY_ITEMS = 30;
const MAX_ATTENTION = 10;

const element = (tag: string, text: string): string => `<${tag}>${escapeHtml(text)}</${tag}>`;

const listOf = (tag: string, items: string[]): string =>
  `<${tag}>${[...items.slice(0, MAX_SUMMARY_ITEMS), ...(items.length > MAX_SUMMARY_ITEMS ? ['…'] : [])].map((item) => element('li', item)).join('')}</${tag}>`;

function plainSummary({ header, stats, overview }: SessionEntry): string {
  const { asked, outcome, changed, trouble, tasks, latestChecks, attention } = overview;
  const facts = [
    header.assistant,
    header.startedAt?.slice(0, 10),
    plural(stats.prompts, 'prompt'),
    describeCalls(stats.toolCalls, overview.subagentCalls),
    stats.activeMs && formatDuration(stats.activeMs),
    describeCost(stats),
  ];
  const answers = [
    asked && `Asked: ${oneLine(asked.text, 400)}`,
    hasOneRequest(overview) && outcome && `Outcome: ${oneLine(outcome.text, 400)}`,
    describeMissingChecks(latestChecks),
    ...rankChecks(latestChecks).leading.map((run) => `${describeCheck(run)} (${run.command})`),
    ...attention.slice(0, MAX_ATTENTION).map(({ text }) => `Worth a look: ${text}`),
    `Changed: ${plural(changed.files, 'file')}, +${changed.added} −${changed.removed}`,
    ...header.leftOut,
    ...trouble.map(describeTrouble),
  ];
  return [
    element('h1', oneLine(header.title, 200)),
    element('p', facts.filter(Boolean).join(' · ')),
    listOf(
      'ul',
      answers.flatMap((answer) => answer || []),
    ),
    listOf(
      'ol',
      tasks.map((task) => task.title),
    ),
  ].join('');
}

/** Allows the one script with this hash, its workers, and embedded images: no request of any kind. */
const contentPolicy = (scriptHash: string): string =>
  `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data: blob:; worker-src blob:; base-uri 'none'; form-action 'none'`;

const meta = (name: string, content: string | number): string => `<meta name="${name}" content="${content}">\n`;

/** All that comes before the first part. With a lock, it says nothing of the sessions. */
export function pageOpening(
  manifest: Manifest,
  viewer: Viewer,
  scriptHash: string,
  lock?: string,
  reviewSummary: string[] = [],
): string {
  const sessions = lock ? [] : manifest.sessions;
  const review = lock ? undefined : manifest.review;
  const title = oneLine(review?.title ?? sessions[0]?.header.title ?? 'Encrypted replay', 200);
  const plain =
    lock || review
      ? element('h1', title) + (review ? listOf('ul', reviewSummary) : '')
      : sessions.map(plainSummary).join('\n');
  const comments = sessions.reduce((count, { header }) => count + header.comments.length, 0);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${meta(META.version, manifest.version)}${lock ? meta(META.lock, lock) : ''}${comments ? meta(META.comments, comments) : ''}${manifest.review ? meta(META.review, manifest.review.version) : ''}<meta http-equiv="Content-Security-Policy" content="${contentPolicy(scriptHash)}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<link rel="icon" href="data:,">
${element('title', title)}
<style id="styles">${viewer.styles}</style>
</head>
<body>
<div id="app"><main class="plain">${plain}
<p>Open this file in a browser with JavaScript to see the whole session. If JavaScript is on, the file was cut short: ask for a new copy.</p></main></div>
`;
}

/** A classic script, since a module would wait for the whole file before it drew anything. */
export const pageScript = (viewer: Viewer): string => `<script id="viewer">${viewer.script}</script>\n`;

export const PAGE_CLOSING = `<template id="${END_ID}"></template>\n</body>\n</html>\n`;
