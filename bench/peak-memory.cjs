// Worker threads load this too, and must not report. Asking worker_threads would slow every program that is timed.
process.on('exit', () => {
  if (!process.argv.some((arg) => /^--history-worker$|parse-ahead\.cjs$/.test(arg)))
    require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS * 1024));
});
