import { join } from 'node:path';
import { fields, isoTime, records, string } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { isFile, readRecords } from '@vibe-replay/platform';
import type { LoosePrompt } from '../../kit/source.ts';
import { claudeFolder, IDENTITY } from './locate.ts';

export async function promptHistory(host: Host): Promise<LoosePrompt[]> {
  const path = join(claudeFolder(host), 'history.jsonl');
  const prompts: LoosePrompt[] = [];
  for (const { record } of isFile(path) ? readRecords(path, { isRecord: (value) => 'display' in value }) : []) {
    if (typeof record?.display !== 'string') continue;
    const pasted = records(Object.values(fields(record.pastedContents))).flatMap(
      ({ content }) => string(content) ?? [],
    );
    prompts.push({
      ...IDENTITY,
      path,
      text: [record.display, ...pasted].join('\n'),
      sessionId: string(record.sessionId),
      project: string(record.project),
      updatedAt: isoTime(record.timestamp),
    });
  }
  return prompts;
}
