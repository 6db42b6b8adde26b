import { partName } from '@vibe-replay/replay-file';
import { useEffect, useState } from 'preact/hooks';
import { useSession } from '../data/context.ts';
import type { ReplayData } from '../data/replay-data.ts';
import { callsTo } from '../data/worker-calls.ts';
import type { HighlightRequest } from './highlight.worker.ts';
import workerCode from './highlight.worker.ts?gzipped-worker';
import type { Stretch } from './line.ts';

const highlight = callsTo<HighlightRequest, Stretch[][]>(workerCode);

/** One request at a time, so that code which has scrolled away is never worked on. */
let queue: Promise<unknown> = Promise.resolve();

/** The colours of each line of `code`. Null if it cannot be coloured, or is no longer wanted when its turn comes. */
export function coloursOf(
  replay: ReplayData,
  code: string,
  language: string | null | undefined,
  isWanted: () => boolean,
): Promise<Stretch[][] | null> {
  if (!language || !replay.manifest.grammars.includes(language)) return Promise.resolve(null);
  const colours = queue
    .then(async () =>
      isWanted() ? highlight({ code, language, grammar: await replay.part(partName.grammar(language)) }) : null,
    )
    .catch(() => null);
  queue = colours;
  return colours;
}

/** The colours of `code`, once the worker has them. */
export function useHighlight(code: string, language: string | null | undefined): Stretch[][] | null {
  const { replay } = useSession();
  const [done, setDone] = useState<{ code: string; lines: Stretch[][] } | null>(null);
  useEffect(() => {
    let wanted = true;
    coloursOf(replay, code, language, () => wanted).then((lines) => wanted && lines && setDone({ code, lines }));
    return () => {
      wanted = false;
    };
  }, [code, language, replay]);
  return done?.code === code ? done.lines : null;
}
