// Writing a replay, beside claude-replay and a bare read-and-parse of the same file.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from '../scripts/checkout.js';
import { COMMAND, compare, installed, runNode, verdict, WORK } from './measure.js';

const TARGETS = [
  { megabytes: 20, time: 1, memory: 150 },
  { megabytes: 200, time: 0.6, memory: 300 },
];

export function benchGeneration(files) {
  const rival = installed('claude-replay', '0.9.0');
  const viewerBytes = statSync(join(root, 'dist', 'viewer.html')).size;
  console.log('\nViewer');
  verdict('size without data or grammars', viewerBytes / 1000, 350, ' kB');

  for (const file of files) {
    const megabytes = statSync(file).size / 1e6;
    const outputs = { 'vibe-replay': join(WORK, 'ours.html'), 'claude-replay': join(WORK, 'theirs.html') };
    const rounds = megabytes > 400 ? 1 : megabytes > 50 ? 11 : 21;
    const results = compare(
      {
        'vibe-replay': () => runNode([COMMAND, file, '-o', outputs['vibe-replay'], '--no-open']),
        'claude-replay': () => runNode([rival, file, '-o', outputs['claude-replay']]),
        'read and parse': () => runNode([join(root, 'bench', 'parse-only.js'), file]),
        'node -e 0': () => runNode(['-e', '0']),
      },
      rounds,
    );
    console.log(`\n${basename(file)}: ${megabytes.toFixed(1)} MB, median of ${rounds}`);
    for (const [name, { error, ms, mb }] of Object.entries(results)) {
      const size =
        outputs[name] && error === undefined ? `${(statSync(outputs[name]).size / 1e6).toFixed(2)} MB written` : '';
      const figures = `${ms.toFixed(0).padStart(6)} ms ${mb.toFixed(0).padStart(6)} MB peak  ${size}`;
      console.log(`  ${name.padEnd(16)}${error === undefined ? figures : '  failed'}`);
    }
    const { 'vibe-replay': ours, 'claude-replay': theirs } = results;
    if (ours.error !== undefined) throw new Error(ours.error);
    console.log(
      `  for each MB read: ${(ours.ms / megabytes).toFixed(1)} ms and ${(ours.mb / megabytes).toFixed(2)} MB of memory`,
    );
    if (Math.round(megabytes) === 2) verdict('time against node -e 0', ours.ms / results['node -e 0'].ms, 4, '×');
    const target = TARGETS.find((each) => Math.abs(megabytes / each.megabytes - 1) < 0.1);
    if (!target || theirs.error !== undefined) continue;
    verdict('time against claude-replay', ours.ms / theirs.ms, target.time, '×');
    verdict('peak memory', ours.mb, target.memory, ' MB');
    const data = statSync(outputs['vibe-replay']).size - viewerBytes;
    verdict(
      "output less the viewer, against claude-replay's",
      data / statSync(outputs['claude-replay']).size,
      1.4,
      '×',
    );
  }
}
