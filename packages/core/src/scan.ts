import type { Listing } from '@vibe-replay/discovery';
import { flatten } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { type Audit, audit, imagesInText, type Sighting } from '@vibe-replay/privacy';
import { loadAll, type PrepareOptions } from './prepare.ts';

/** What sharing one session would give away. `scan --json` prints an array of these. */
export interface ScanReport {
  id: string;
  title: string;
  redactions: Sighting[];
  homes: number;
  logins: number;
  lookAlikes: Sighting[];
  images: { steps: string[]; mediaType: string; bytes: number }[];
  wholeFiles: { path: string; status: string }[];
}

export function toReport({ session, sightings }: Audit): ScanReport {
  const showing = flatten(session.events).flatMap((event) => ('images' in event && event.images.length ? [event] : []));
  return {
    id: session.id,
    title: session.title,
    redactions: sightings.filter(({ kind }) => kind !== 'look-alike'),
    homes: session.masked?.homes ?? 0,
    logins: session.masked?.logins ?? 0,
    lookAlikes: sightings.filter(({ kind }) => kind === 'look-alike'),
    images: [
      ...session.images.map(({ id, mediaType, data }) => ({
        steps: showing.filter(({ images }) => images.includes(id)).map(({ step }) => step),
        mediaType,
        bytes: Buffer.byteLength(data, 'base64'),
      })),
      ...imagesInText(session),
    ],
    wholeFiles: session.changes.filter(({ versions }) => versions).map(({ path, status }) => ({ path, status })),
  };
}

export async function scanReports(listings: Listing[], host: Host, options: PrepareOptions): Promise<ScanReport[]> {
  const { sessions, policy } = await loadAll(listings, host, options);
  options.progress?.start('Scanning', 0);
  return audit(sessions, policy).map(toReport);
}

export const isSuspect = ({ redactions, lookAlikes }: ScanReport): boolean =>
  lookAlikes.length > 0 || redactions.some(({ kind }) => kind === 'secret');
