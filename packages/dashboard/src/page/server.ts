import { computed, signal } from '@preact/signals';
import type { Failure, Status } from '../api.ts';
import { address, queryOf } from './address.ts';

const STOPPED = 'The dashboard has stopped. Run "vibe-replay serve" again, and open the address that it prints.';
const { token } = address.peek();

export class Refused extends Error {
  readonly field?: string;

  constructor({ error, field }: Failure) {
    super(error);
    this.field = field;
  }
}

export async function request(path: string, query = '', signal?: AbortSignal, body?: object): Promise<Response> {
  const headers = { Authorization: `Bearer ${encodeURIComponent(token ?? '')}` };
  const posted = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}?${query}`, { headers, signal, ...posted }).catch(() => {
    throw new Refused({ error: STOPPED });
  });
  if (response.ok) return response;
  throw new Refused(await response.json().catch(() => ({ error: `The request failed: ${response.statusText}.` })));
}

/** The server was built with this page, so the shape of its answers is not checked again. */
export const ask = async <Answer>(...args: Parameters<typeof request>): Promise<Answer> =>
  (await request(...args)).json();

export const status = signal<Status | null>(null);
export const revision = computed(() => status.value?.revision);
/** Why the page no longer hears from the server. */
export const lost = signal<string | null>(null);

/** Keeps `status` up to date. A browser allows six connections to a server, so a hidden tab gives up its own. */
export function listen(session?: string): void {
  let source: EventSource | undefined;
  const connect = (): void => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(`/api/events?${queryOf({ token, session })}`);
    source.onmessage = ({ data }) => {
      status.value = JSON.parse(data);
      lost.value = null;
    };
    // A stream does not say why it failed, but a request does.
    source.onerror = () =>
      request('choices').catch((error: Refused) => {
        lost.value = error.message;
      });
  };
  document.addEventListener('visibilitychange', connect);
  connect();
}
