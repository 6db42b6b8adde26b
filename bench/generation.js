// Writing a replay, beside claude-replay and a bare read-and-parse of the same file.
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from '../scripts/checkout.js';
import { COMMAND, compare, installed, runNode, verdict, WORK } from './measure.js';

const TARGETS = [
  { megabytes: 20, time: 1, memory: 150 },
  { megabytes: 200, time: 0.57, memory: 244 },
];

const OUTPUTS = { 'vibe-replay': join(WORK, 'ours.html'), 'claude-replay': join(WORK, 'theirs.html') };

const megabytesOf = (file) => statSync(file).size / 1e6;

function measure(file) {
  const rival = installed('claude-replay', '0.9.0');
  const megabytes = megabytesOf(file);
  const rounds = megabytes > 400 ? 1 : megabytes > 50 ? 5 : 21;
  const results = compare(
    {
      'vibe-replay': () => runNode([COMMAND, file, '-o', OUTPUTS['vibe-replay'], '--no-open']),
      'claude-replay': () => runNode([rival, file, '-o', OUTPUTS['claude-replay']]),
      'read and parse': () => runNode([join(root, 'bench', 'parse-only.js'), file]),
      'node -e 0': () => runNode(['-e', '0']),
    },
    rounds,
  );
  console.log(`\n${basename(file)}: ${megabytes.toFixed(1)} MB, median of ${rounds}`);
  for (const [name, { error, ms, mb }] of Object.entries(results)) {
    const size = OUTPUTS[name] && error === undefined ? `${megabytesOf(OUTPUTS[name]).toFixed(2)} MB written` : '';
    const figures = `${ms.toFixed(0).padStart(6)} ms ${mb.toFixed(0).padStart(6)} MB peak  ${size}`;
    console.log(`  ${name.padEnd(16)}${error === undefined ? figures : '  failed'}`);
  }
  const ours = results['vibe-replay'];
  if (ours.error !== undefined) throw new Error(ours.error);
  console.log(
    `  for each MB read: ${(ours.ms / megabytes).toFixed(1)} ms and ${(ours.mb / megabytes).toFixed(2)} MB of memory`,
  );
  return results;
}

/** The sessions of 3 to 4 MB anywhere below a folder. */
export function benchReal(folder) {
  const files = readdirSync(folder, { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => path.endsWith('.jsonl') && megabytesOf(path) >= 3 && megabytesOf(path) < 4.5);
  if (!files.length) throw new Error(`${folder} has no session of 3 to 4 MB.`);
  for (const file of files) {
    const { 'vibe-replay': ours, 'claude-replay': theirs } = measure(file);
    if (theirs.error === undefined) verdict('time against claude-replay', ours.ms / theirs.ms, 1.3, '×');
  }
}

export function benchGeneration(files) {
  const viewerBytes = statSync(join(root, 'dist', 'viewer.html')).size;
  console.log('\nViewer');
  verdict('size without data or grammars', viewerBytes / 1000, 370, ' kB');

  for (const file of files) {
    const megabytes = megabytesOf(file);
    const results = measure(file);
    const { 'vibe-replay': ours, 'claude-replay': theirs } = results;
    if (Math.round(megabytes) === 2) verdict('time against node -e 0', ours.ms / results['node -e 0'].ms, 4, '×');
    const target = TARGETS.find((each) => Math.abs(megabytes / each.megabytes - 1) < 0.1);
    if (!target || theirs.error !== undefined) continue;
    verdict('time against claude-replay', ours.ms / theirs.ms, target.time, '×');
    verdict('peak memory', ours.mb, target.memory, ' MB');
    const data = statSync(OUTPUTS['vibe-replay']).size - viewerBytes;
    verdict(
      "output less the viewer, against claude-replay's",
      data / statSync(OUTPUTS['claude-replay']).size,
      1.4,
      '×',
    );
  }
}
