import { jsonText } from '@vibe-replay/model';
import { chooseAll } from '../../prepare.ts';
import { type ScanReport, scanReports } from '../../scan-report.ts';
import { describeScan } from '../../terminal/scan-text.ts';
import { EXIT, fail, print } from '../../terminal/terminal.ts';
import type { SessionOptions } from '../options.ts';

const isSuspect = ({ redactions, lookAlikes }: ScanReport): boolean =>
  lookAlikes.length > 0 || redactions.some(({ kind }) => kind === 'secret');

export async function scan(
  args: string[],
  options: SessionOptions & { json?: boolean; fail?: boolean },
): Promise<void> {
  const reports = await scanReports(await chooseAll(args, options), options);
  print(options.json ? jsonText(reports, 2) : describeScan(reports, true));
  if (options.fail && reports.some(isSuspect)) {
    fail('A secret, or something that looks like one, was found.');
    process.exitCode = EXIT.failure;
  }
}
