import { useEffect, useState } from 'preact/hooks';
import { paced } from './paced.ts';
import { ask, type Refused, revision } from './server.ts';

export interface Answered<Answer> {
  /** While the next answer is awaited, the last one. */
  answer?: Answer;
  error?: Refused;
  /** The request that this answers. */
  asked?: string;
  isAwaited: boolean;
}

/** The server's answer to a request, asked for again whenever the history changes. */
export function useAnswer<Answer>(path: string, query = ''): Answered<Answer> {
  const [state, setState] = useState<Omit<Answered<Answer>, 'isAwaited'>>({});
  const asked = `${path}?${query}`;
  useEffect(() => {
    const wanted = new AbortController();
    const refresh = paced(async () => {
      const outcome = await ask<Answer>(path, query, wanted.signal).then(
        (answer) => ({ answer }),
        (error: Refused) => ({ error }),
      );
      if (!wanted.signal.aborted) setState({ ...outcome, asked });
    });
    const stop = revision.subscribe((known) => known && refresh());
    return () => {
      stop();
      wanted.abort();
    };
  }, [asked]);
  return { ...state, isAwaited: state.asked !== asked };
}
