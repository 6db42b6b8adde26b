import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prompt, sessionOf, shell } from '../../../model/src/testing.ts';
import { hostileText, sessionSaying, twoTasks } from '../testing.ts';
import { exportSvg } from './index.ts';

const svgOf = (...sessions) => exportSvg(sessions).join('');

test('a preview of a huge session is small', () => {
  const failed = shell('word '.repeat(99), 'error '.repeat(99), 'failed');
  const events = Array.from({ length: 3000 }, (_, index) =>
    index % 50 ? { ...failed, id: `call${index}` } : prompt('漢'.repeat(999)),
  );
  expect(Buffer.byteLength(svgOf(sessionOf(events)))).toBeLessThan(30_000);
});

test('no text adds markup, or a character that XML forbids', () => {
  const check = (text) => {
    const rest = svgOf(sessionSaying(text)).replace(
      /<\/?(?:svg|title|style|g|rect|path|circle|text|tspan)\b[^<>]*>/g,
      '',
    );
    expect(rest).not.toMatch(/[<>\0-\x08\x0b-\x1f\p{Cs}]|&(?!amp;|lt;|gt;|quot;)/u);
  };
  fc.assert(fc.property(hostileText, check), { seed: 5, numRuns: 100 });
});

test('a preview says when it is not of everything', () => {
  const svg = svgOf(sessionOf([], { leftOut: ['All'] }), sessionOf([]));
  expect(svg).toContain('First of 2 sessions · Parts left out');
  expect(svg).not.toMatch(/NaN|undefined/);
});

test('a session of several requests is told by its tasks, and by what is worth a look', () => {
  const [still] = /<g class.*/.exec(svgOf(sessionOf(twoTasks())));
  expect(still).toMatch(/Show the progress of an import.*Run the tests on every push.*Worth a look/);
  expect(still).not.toContain('Outcome');
});
