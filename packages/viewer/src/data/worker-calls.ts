/** Calls a worker as if it were a function. The worker starts at the first call. */
export function callsTo<Request, Reply>(start: () => Worker): (request: Request) => Promise<Reply> {
  const waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  let worker: Worker | undefined;
  let nextId = 0;
  return (request) =>
    new Promise((resolve, reject) => {
      worker ??= start();
      worker.onmessage = ({ data }: MessageEvent<{ id: number; reply: Reply; error?: string }>) => {
        if (data.error === undefined) waiting.get(data.id)?.resolve(data.reply);
        else waiting.get(data.id)?.reject(new Error(data.error));
        waiting.delete(data.id);
      };
      waiting.set(++nextId, { resolve, reject });
      worker.postMessage({ id: nextId, request });
    });
}

/** The worker's side. */
export function answerCalls<Request, Reply>(answer: (request: Request) => Promise<Reply>): void {
  self.onmessage = ({ data: { id, request } }: MessageEvent<{ id: number; request: Request }>) =>
    answer(request).then(
      (reply) => self.postMessage({ id, reply }),
      (error: unknown) => self.postMessage({ id, error: String(error) }),
    );
}
