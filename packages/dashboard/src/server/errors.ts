import { messageOf, UsageError, UserError } from '@vibe-replay/model';
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Failure } from '../api.ts';

export class Refusal extends Error {
  constructor(
    readonly status: ContentfulStatusCode,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

export function answerError(error: unknown, c: Context): Response {
  if (error instanceof Refusal)
    return c.json({ error: error.message, field: error.field } satisfies Failure, error.status);
  const fault = error instanceof UserError ? '' : '\nThis is a fault in vibe-replay.';
  return c.json({ error: messageOf(error) + fault } satisfies Failure, error instanceof UsageError ? 400 : 500);
}
