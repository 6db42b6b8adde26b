import { join } from 'node:path';
import { type Fields, fields, type Hunk, list, pathKey, records, whole } from '@vibe-replay/model';
import { entriesOf, readSideJson, readText, statOf } from '@vibe-replay/platform';
import { placeOfUri } from '../../../kit/places.ts';
import { asText } from '../../../kit/values.ts';

/** The editor's checkpoints and local history. Neither names a call, so each is used only where one alone can be meant. */
export class SideStores {
  private requests: Map<unknown, string> | undefined;
  private histories: Map<string, { folder: string; entries: Fields[] }> | undefined;

  constructor(
    private readonly userFolder: string,
    private readonly usedFiles?: Set<string>,
  ) {}

  /** The lines that one request added to a file. What it removed is not kept. */
  addedByRequest(requestId: string, path: string): Hunk[] {
    this.requests ??= new Map(
      entriesOf(join(this.userFolder, 'globalStorage', 'anysphere.cursor-commits', 'checkpoints')).map((folder) => [
        readSideJson(join(folder, 'metadata.json')).agentRequestId,
        folder,
      ]),
    );
    const folder = this.requests.get(requestId);
    const files = folder ? [join(folder, 'metadata.json'), ...entriesOf(join(folder, 'diffs'))] : [];
    for (const file of files) this.usedFiles?.add(file);
    const diffs = files.slice(1).map(readSideJson);
    return records(diffs.find(({ fsPath }) => pathKey(asText(fsPath)) === pathKey(path))?.diffChanges)
      .filter(({ addedLines }) => list(addedLines).length)
      .map(({ addedLines, modifiedStartLineNumber, modified }) => ({
        oldStart: null,
        newStart: whole(modifiedStartLineNumber ?? fields(modified).startLineNumber),
        diff: `+${list(addedLines)
          .map((line) => asText(line ?? ''))
          .join('\n+')}`,
      }));
  }

  /** The file before and after a span of time, if it was saved exactly once in it, and before it but after `since`. */
  savedBetween(path: string, since: number, start: number, end: number): [before: string, after: string] | undefined {
    this.histories ??= new Map(
      entriesOf(join(this.userFolder, 'History')).map((folder) => {
        const { resource, entries } = readSideJson(join(folder, 'entries.json'));
        return [pathKey(placeOfUri(resource)?.project ?? ''), { folder, entries: records(entries) }];
      }),
    );
    const { folder = '', entries = [] } = this.histories.get(pathKey(path)) ?? {};
    const saves = entries
      .map(({ id, timestamp }) => ({ id: asText(id), time: Number(asText(timestamp)) }))
      .sort((a, b) => a.time - b.time);
    const during = saves.filter(({ time }) => time >= start && time <= end);
    const [before, after] = [
      saves.findLast(({ time }) => time < start && time >= since),
      during.length === 1 ? during[0] : undefined,
    ].map((save) =>
      save && /^[\w.-]+$/.test(save.id) && statOf(join(folder, save.id))?.isFile() ? join(folder, save.id) : undefined,
    );
    if (!before || !after) return undefined;
    for (const file of [join(folder, 'entries.json'), before, after]) this.usedFiles?.add(file);
    return [readText(before), readText(after)];
  }
}
