/** A failure that the user can act on. The message names the cause and the next step. */
export class UserError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
