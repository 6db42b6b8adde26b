import { jsonText, overviewOf, type Session, statsOf } from '@vibe-replay/model';

const PIECE_LENGTH = 256_000;

/** Item by item, since a whole session can be longer than one string may be. */
function* arrayField(name: string, items: unknown[]): Generator<string> {
  let piece = `,"${name}":[`;
  for (const [index, item] of items.entries()) {
    piece += (index ? ',' : '') + jsonText(item);
    if (piece.length > PIECE_LENGTH) {
      yield piece;
      piece = '';
    }
  }
  yield `${piece}]`;
}

/** The overview without what only the viewer needs. */
function overviewJson(session: Session): object {
  const { callsAfterOutcome, subagentCalls, latestChecks, notUnderstood, changed, trouble, requests, ...overview } =
    overviewOf(session);
  return overview;
}

/** One document for each session, each on its own line. */
export function* exportJson(sessions: Session[]): Generator<string> {
  for (const session of sessions) {
    const { version, id, source, title, events, changes, usage, images, ...header } = session;
    yield jsonText({
      version,
      id,
      source,
      title,
      stats: statsOf(session),
      ...header,
      overview: overviewJson(session),
    }).slice(0, -1);
    yield* arrayField('events', events);
    yield* arrayField('changes', changes);
    yield* arrayField('usage', usage);
    yield* arrayField('images', images);
    yield '}\n';
  }
}
