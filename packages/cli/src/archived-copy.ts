import { type ArchivedListing, copiesIn, findInArchives, parseCopyName } from '@vibe-replay/archive';
import { UserError } from '@vibe-replay/model';
import { host } from './host.ts';
import { warnOfFailures } from './terminal/listing-text.ts';
import { progress } from './terminal/terminal.ts';

/** The archived copy that `ID@TAG` names, in these folders or the user's own archive. Null for a name of another form. */
export function namedCopy(wanted: string, folders?: string[]): ArchivedListing | null {
  const name = parseCopyName(wanted);
  if (!name) return null;
  const archive = findInArchives(folders, host, progress, name.idPrefix);
  warnOfFailures({ bySource: [], roots: [], archive });
  const copy = copiesIn(archive.entries, host).find(({ tag }) => tag === name.tag);
  if (copy) return copy;
  throw new UserError(`The archive holds no copy "${wanted}". "vibe-replay archive --copies" lists them.`);
}
