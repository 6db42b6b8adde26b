import type { Session, SessionEvent, Usage } from '../session/types.ts';

/** Short ids, such as line numbers, can recur by chance in another session. */
const SHORTEST_GLOBAL_ID = 16;

/** Equal for a step and its repetition in a fork. An id alone can be a mere position. */
export const eventKey = (event: SessionEvent, session: Session): string =>
  event.id + (event.time && !event.timeInferred ? event.time : session.id);

/** Equal for a request and its repetition in a fork. */
export const requestKey = ({ id, input, output, cacheRead }: Usage): string =>
  id.length < SHORTEST_GLOBAL_ID ? `${id} ${input} ${output} ${cacheRead}` : id;
