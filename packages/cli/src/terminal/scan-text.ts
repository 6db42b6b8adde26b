import type { ScanReport } from '@vibe-replay/core/scan';
import { formatBytes, oneLine, plural } from '@vibe-replay/model';
import type { Sighting } from '@vibe-replay/privacy';
import { alignRows } from './table.ts';
import { out, outputWidth, type Style } from './terminal.ts';

const STEPS_SHOWN = 3;
const INDENT = '  ';

function placeOf(steps: string[], elsewhere: string[] = []): string {
  if (!steps.length) return elsewhere.join(', ');
  const more = steps.length > STEPS_SHOWN ? ` +${steps.length - STEPS_SHOWN}` : '';
  return `${steps.length > 1 ? 'steps' : 'step'} ${steps.slice(0, STEPS_SHOWN).join(', ')}${more}`;
}

/** Values that read alike, such as the lines of one key, share a row. */
function rowsOf(sightings: Sighting[]): string[][] {
  const counts = new Map<string, number>();
  for (const { rule, steps, elsewhere, context } of sightings) {
    const row = [rule, placeOf(steps, elsewhere), context].join('\n');
    counts.set(row, (counts.get(row) ?? 0) + 1);
  }
  return [...counts].map(([row, count]) => (count > 1 ? row.replace('\n', ` ×${count}\n`) : row).split('\n'));
}

function section(heading: string, style: Style, rows: string[][]): string[] {
  if (!rows.length) return [];
  const lines = alignRows(rows, [(rows[0]?.length ?? 1) - 1], outputWidth() - INDENT.length);
  return [[out(style, heading), ...lines.map((line) => INDENT + line)].join('\n')];
}

function describeOne(report: ScanReport, masks: boolean): string[] {
  const { title, redactions, homes, logins, lookAlikes, images, wholeFiles } = report;
  const [fate, style] = masks ? (['Would be masked', 'green'] as const) : (['Would NOT be masked', 'red'] as const);
  const secrets = redactions.filter(({ kind }) => kind === 'secret');
  const emails = redactions.filter(({ kind }) => kind === 'email');
  const names = [homes && plural(homes, 'home folder'), logins && plural(logins, 'login name')].filter(Boolean);
  return [
    out('bold', oneLine(title, 100)),
    ...section(`${fate}: secrets`, style, rowsOf(secrets)),
    ...section(`${fate}: e-mail addresses`, style, rowsOf(emails).map(withoutRule)),
    ...(names.length ? [out(style, `${fate}: ${names.join(' and ')}`)] : []),
    ...section('Not masked, but might be secret', 'yellow', rowsOf(lookAlikes).map(withoutRule)),
    ...section(
      'Images, which are not scanned',
      'yellow',
      images.map(({ steps, mediaType, bytes }) => [placeOf(steps), mediaType, formatBytes(bytes)]),
    ),
    ...section(
      'Files shared whole',
      'yellow',
      wholeFiles.map(({ status, path }) => [status, path]),
    ),
  ];
}

/** Where the heading names the rule, only a row's count is worth keeping. */
const withoutRule = ([rule = '', place = '', context = '']: string[]): string[] => [
  place + (/ ×\d+$/.exec(rule)?.[0] ?? ''),
  context,
];

function verdict(reports: ScanReport[], masks: boolean): string {
  const hasSecrets = reports.some(({ redactions }) => redactions.some(({ kind }) => kind === 'secret'));
  const unsure = reports.flatMap(({ lookAlikes }) => lookAlikes).length;
  if (!masks) return out('red', 'With --no-redact nothing is masked: all of the above would be shared in full.');
  if (unsure) return `Check ${plural(unsure, 'value')} that might be secret. To mask one, add --redact TEXT.`;
  return hasSecrets ? 'Nothing else looks like a secret.' : 'Nothing looks like a secret.';
}

export const describeScan = (reports: ScanReport[], masks: boolean): string =>
  [...reports.flatMap((report) => describeOne(report, masks)), verdict(reports, masks)].join('\n\n');

/** For after `reportOn`, which has named each session and counted what is masked: only what that leaves unsaid. */
export function describeFindings(reports: ScanReport[], masks: boolean): string {
  const parts = reports.map((report) => describeOne(masks ? { ...report, homes: 0, logins: 0 } : report, masks));
  const withFindings = parts.filter(([, ...findings]) => findings.length).flat();
  return [...withFindings.slice(reports.length === 1 ? 1 : 0), verdict(reports, masks)].join('\n\n');
}
