import { useEffect, useState } from 'preact/hooks';
import { paced } from './paced.ts';
import { ask, type Refused, status } from './server.ts';

export interface Answered<Answer> {
  /** While the next answer is awaited, the last one. */
  answer?: Answer;
  /** Only of the current request. */
  error?: Refused;
  /** The request that this answers. */
  asked?: string;
  isAwaited: boolean;
}

/** The server's answer to a request, asked for again whenever the history changes, or the server is back after a failure. */
export function useAnswer<Answer>(path: string, query = ''): Answered<Answer> {
  const [state, setState] = useState<Omit<Answered<Answer>, 'isAwaited'>>({});
  const asked = `${path}?${query}`;
  useEffect(() => {
    const wanted = new AbortController();
    let answered: string | undefined;
    const refresh = paced(async () => {
      const outcome = await ask<Answer>(path, query, wanted.signal).then(
        (answer) => ({ answer }),
        (error: Refused) => ({ error }),
      );
      if ('error' in outcome) answered = undefined;
      if (!wanted.signal.aborted) setState({ ...outcome, asked });
    });
    const stop = status.subscribe((now) => {
      if (!now?.revision || now.revision === answered) return;
      answered = now.revision;
      refresh();
    });
    return () => {
      stop();
      wanted.abort();
    };
  }, [asked]);
  const isAwaited = state.asked !== asked;
  return { ...state, error: isAwaited ? undefined : state.error, isAwaited };
}
