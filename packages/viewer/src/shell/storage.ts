/** Storage throws in a sandboxed frame, with cookies blocked, or when full. Gives undefined then. */
export function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
