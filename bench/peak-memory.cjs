// Worker threads load this too, and have no pipe to report on.
if (!process.argv.includes('--history-worker'))
  process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS * 1024)));
