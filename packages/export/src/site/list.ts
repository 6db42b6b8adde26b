import { fields, parseJson, string, UserError, whole } from '@vibe-replay/model';
import { type About, REPLAY_NAME, type SiteEntry } from './entry.ts';

export const INDEX_NAME = 'index.html';

const SITE_VERSION = 1;
const OPENING = '<script type="application/json" id="vibe-replay-site">';

/** The list as an index stores it. With no "<" in it, no title can end the element. */
export const storedList = (entries: SiteEntry[]): string =>
  `${OPENING}${JSON.stringify({ version: SITE_VERSION, entries }).replaceAll('<', '\\u003c')}</script>`;

function toAbout(value: unknown): About | undefined {
  const stored = fields(value);
  const [title, assistant, cost] = [string(stored.title), string(stored.assistant), string(stored.cost)];
  const [files, added, removed] = [whole(stored.files), whole(stored.added), whole(stored.removed)];
  if (title === null || assistant === null || cost === null) return undefined;
  if (files === null || added === null || removed === null) return undefined;
  const [project, date, tests] = [string(stored.project), string(stored.date), string(stored.tests)];
  const tasks = whole(stored.tasks) ?? 0;
  const attention = whole(stored.attention) ?? 0;
  const testsFailed = !!stored.testsFailed;
  return { title, project, assistant, date, files, added, removed, tests, testsFailed, cost, tasks, attention };
}

/** The entries of an existing index. Throws if writing it afresh would lose anything. */
export function readIndex(page: string, path: string, otherPlace: string): SiteEntry[] {
  const start = page.indexOf(OPENING);
  if (start < 0) throw new UserError(`${path} is not an index of replays, and is left as it is. ${otherPlace}`);
  const { version, entries } = fields(parseJson(page.slice(start + OPENING.length, page.indexOf('</script>', start))));
  if (typeof version === 'number' && version > SITE_VERSION) {
    throw new UserError(`${path} was written by a newer vibe-replay (site format ${version}). Update to add to it.`);
  }
  const damaged = new UserError(
    `The list of replays in ${path} is damaged. Restore the file, or delete it to start anew.`,
  );
  if (version !== SITE_VERSION || !Array.isArray(entries)) throw damaged;
  return entries.map((value: unknown) => {
    const entry = fields(value);
    const file = string(entry.file) ?? '';
    const about = entry.about === null ? null : toAbout(entry.about);
    // The name becomes a link and a path.
    if (!REPLAY_NAME.test(file) || about === undefined) throw damaged;
    return { file, about };
  });
}
