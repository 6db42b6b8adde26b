/** Failures that some caller handles in a way of its own. No caller looks at a message's wording. */
export type ErrorCode =
  'no-repository' | 'no-range' | 'unknown-range' | 'empty-range' | 'range-too-large' | 'unwritable' | 'no-sessions';

/** A failure that the user can act on. The message names the cause and the next step. */
export class UserError extends Error {
  constructor(
    message?: string,
    readonly code?: ErrorCode,
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, code: ErrorCode): error is UserError =>
  error instanceof UserError && error.code === code;

/** `advice` follows the cause, and starts with the space or line break that sets it off. */
export const cannotWrite = (place: string, cause: string, advice = '', code?: ErrorCode): UserError =>
  new UserError(`Cannot write ${place}: ${cause}.${advice}`, code);

/** A command or tool that was asked for in a way that makes no sense. */
export class UsageError extends UserError {}

/** The user left a prompt without answering. */
export class Cancelled extends UserError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
