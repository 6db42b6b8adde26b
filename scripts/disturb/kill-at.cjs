// Preloaded into the command. It counts the calls that change files, and is killed just before or after one of them.
// A kill by the clock alone would seldom land inside a write.
const fs = require('node:fs');
const children = require('node:child_process');
const { isMainThread } = require('node:worker_threads');

const { KILL_AT, COUNT_TO } = process.env;
const { writeFileSync } = fs;
let moments = 0;
const pass = () => ++moments === Number(KILL_AT) && process.kill(process.pid, 'SIGKILL');

function watch(module, name) {
  const call = module[name];
  module[name] = (...args) => {
    pass();
    const result = call(...args);
    pass();
    return result;
  };
}

for (const name of ['writeFileSync', 'renameSync', 'rmSync', 'mkdtempSync']) watch(fs, name);
watch(children, 'spawnSync');
if (COUNT_TO && isMainThread) process.on('exit', () => writeFileSync(COUNT_TO, String(moments)));
