import { partName } from '@vibe-replay/replay-file';
import { useEffect, useState } from 'preact/hooks';
import { useSession } from '../data/context.ts';
import { callsTo } from '../data/worker-calls.ts';
import type { HighlightRequest } from './highlight.worker.ts';
import workerCode from './highlight.worker.ts?gzipped-worker';
import type { Stretch } from './line.ts';

const highlight = callsTo<HighlightRequest, Stretch[][]>(workerCode);

/** One request at a time, so that code which has scrolled away is never worked on. */
let queue: Promise<unknown> = Promise.resolve();

/** The colours of each line of `code`, once the worker has them. Code that it cannot colour stays plain. */
export function useHighlight(code: string, language: string | null | undefined): Stretch[][] | null {
  const { replay } = useSession();
  const [done, setDone] = useState<{ code: string; lines: Stretch[][] } | null>(null);
  useEffect(() => {
    if (!language || !replay.manifest.grammars.includes(language)) return;
    let wanted = true;
    queue = queue
      .then(async () => {
        const lines =
          wanted && (await highlight({ code, language, grammar: await replay.part(partName.grammar(language)) }));
        if (wanted && lines) setDone({ code, lines });
      })
      .catch(() => {});
    return () => {
      wanted = false;
    };
  }, [code, language, replay]);
  return done?.code === code ? done.lines : null;
}
