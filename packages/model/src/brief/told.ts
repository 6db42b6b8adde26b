import { isMarker } from '../session/events.ts';
import type { Session, SessionEvent } from '../session/types.ts';
import { type Overview, overviewOf } from '../story/overview.ts';
import { withoutHousekeeping } from '../tasks/turns.ts';
import { relativePath } from '../text/paths.ts';
import { inline } from './quoting.ts';

/** A session, as the sections of a brief read it. */
export interface Told {
  /** Without a marker at its end: a brief says how things stood at the last step that it has. */
  session: Session;
  overview: Overview;
  /** The main thread, without housekeeping. */
  said: SessionEvent[];
  /** "step 12", with the session's number where a brief has several. */
  at(step: string): string;
  path(path: string): string;
}

export function tell(whole: Session, number?: number): Told {
  const events = whole.events.slice(0, whole.events.findLastIndex((event) => !isMarker(event)) + 1);
  const session = { ...whole, events };
  const overview = overviewOf(session);
  return {
    session,
    overview,
    said: withoutHousekeeping(events, overview.housekeeping),
    at: (step) => (number ? `session ${number}, step ${step}` : `step ${step}`),
    path: (path) => inline(relativePath(path, session.project), 240),
  };
}
