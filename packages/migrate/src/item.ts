export interface Result {
  status: 'ok' | 'skip' | 'fail';
  /** What was done, or why nothing was. */
  detail: string;
  /** Resumes the chat that was written. */
  command?: string;
}

/** A chat or a plan. */
export interface Item {
  kind: 'chat' | 'plan';
  name: string;
  /** What `run` would do now. Nothing is written. */
  preview(): Promise<Result>;
  run(): Promise<Result>;
}

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const skip = (detail: string): Result => ({ status: 'skip', detail });
