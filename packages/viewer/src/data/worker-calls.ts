import { gunzip } from './inflate.ts';

/** Calls a worker as if it were a function. Its gzipped code is inflated and started at the first call. */
export function callsTo<Request, Reply>(code: string): (request: Request) => Promise<Reply> {
  const waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  let started: Promise<Worker> | undefined;
  let lastId = 0;
  const start = async (): Promise<Worker> => {
    const worker = new Worker(URL.createObjectURL(new Blob([await gunzip(code).text()], { type: 'text/javascript' })));
    worker.onmessage = ({ data }: MessageEvent<{ id: number; reply: Reply; error?: string }>) => {
      if (data.error === undefined) waiting.get(data.id)?.resolve(data.reply);
      else waiting.get(data.id)?.reject(new Error(data.error));
      waiting.delete(data.id);
    };
    // The site that serves a page may forbid workers.
    worker.onerror = () => {
      for (const { reject } of waiting.values()) reject(new Error('The browser did not run the page’s worker.'));
      waiting.clear();
      started = undefined;
    };
    return worker;
  };
  return async (request) => {
    started ??= start();
    const worker = await started;
    return new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      worker.postMessage({ id: lastId, request });
    });
  };
}

/** The worker's side. */
export function answerCalls<Request, Reply>(answer: (request: Request) => Promise<Reply>): void {
  self.onmessage = ({ data: { id, request } }: MessageEvent<{ id: number; request: Request }>) =>
    answer(request).then(
      (reply) => self.postMessage({ id, reply }),
      (error: unknown) => self.postMessage({ id, error: String(error) }),
    );
}
