const LONGEST_REST_MS = 10_000;

/**
 * Runs `work` when asked, one run at a time, and rests after each for as long as it took. A huge session that keeps
 * growing then leaves the server time for other things. `work` must not throw.
 */
export function paced(work: () => Promise<void>): () => void {
  let [isBusy, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      const started = performance.now();
      await work();
      await new Promise((resolve) => setTimeout(resolve, Math.min(LONGEST_REST_MS, performance.now() - started)));
    }
    isBusy = false;
  };
}
