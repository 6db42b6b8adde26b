/** A failure that the user can act on. The message names the cause and the next step. */
export class UserError extends Error {}

/** A command or tool that was asked for in a way that makes no sense. */
export class UsageError extends UserError {}

/** The user left a prompt without answering. */
export class Cancelled extends UserError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
