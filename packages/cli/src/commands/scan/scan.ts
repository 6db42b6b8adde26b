import { isSuspect, scanReports } from '@vibe-replay/core/scan';
import { chooseAll, reviewNamedBy } from '../../choose.ts';
import { host } from '../../host.ts';
import { toPrepareOptions } from '../../prepare.ts';
import { describeScan } from '../../terminal/scan-text.ts';
import { fail, print, printJson } from '../../terminal/terminal.ts';
import type { SessionOptions } from '../options.ts';

export async function scan(
  args: string[],
  options: SessionOptions & { json?: boolean; fail?: boolean },
): Promise<void> {
  const review = await reviewNamedBy(args, options);
  const reports = review
    ? await (await import('@vibe-replay/core/review')).scanReview(review, host, toPrepareOptions(options))
    : await scanReports(await chooseAll(args, options), host, toPrepareOptions(options));
  if (options.json) printJson(reports);
  else print(describeScan(reports, true));
  if (options.fail && reports.some(isSuspect)) fail('A secret, or something that looks like one, was found.');
}
