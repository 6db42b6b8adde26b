// Opening, moving through and searching replays in Chromium.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { findBrowser } from '../scripts/browser.js';
import { COMMAND, median, runNode, verdict, WORK } from './measure.js';

const LOADS = 9;
const JUMPS = 40;

/** Runs in the page before its own script. Times are from the start of navigation to the frame that shows the thing. */
function instrument() {
  window.shown = (test) =>
    new Promise((resolve) => {
      const look = () => (test() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  window.firstScreen = window.shown(() => document.querySelector('.answer'));
  window.longestTask = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ entryTypes: ['longtask'] });
}

async function jump(step) {
  const start = performance.now();
  location.hash = `#step=${step}`;
  const end = await window.shown(() => {
    const row = document.querySelector(`[data-key="${step}"].current:not(.row-undefined)`);
    const top = row?.getBoundingClientRect().top;
    return top >= 0 && top < innerHeight;
  });
  return end - start;
}

async function search(query) {
  window.longestTask = 0;
  const input = document.querySelector('input[type=search]');
  const start = performance.now();
  input.value = query;
  input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
  const tally = () => document.querySelector('.tally').textContent;
  const first = await window.shown(() => tally().includes(' of '));
  const all = await window.shown(() => !tally().endsWith('+'));
  return { first: first - start, all: all - start, longestTask: window.longestTask };
}

async function opened(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(instrument);
  await page.goto(url);
  return page;
}

async function explore(page) {
  let elements = 0;
  const count = async () => {
    await page.waitForTimeout(250);
    elements = Math.max(elements, await page.evaluate(() => document.querySelectorAll('*').length));
  };
  for (const key of ['1', '4', '3', ...'jjjjjjjj', '2']) {
    await page.keyboard.press(key);
    await count();
  }
  const last = Number(await page.getByRole('slider').getAttribute('max'));
  const jumps = [];
  for (let index = 1; index <= JUMPS; index++) {
    // Strides by the golden ratio land far apart, and all over the session.
    jumps.push(await page.evaluate(jump, 1 + Math.floor(((index * 0.618034) % 1) * last)));
    await count();
  }
  const found = await page.evaluate(search, 'error');
  await count();
  return { elements, jumps, found };
}

export async function benchViewer(files) {
  const browser = await chromium.launch({ executablePath: await findBrowser(), env: { HOME: WORK } });
  const replays = files.map((file, index) => {
    const path = join(WORK, `viewer-${index}.html`);
    const { failed, error } = runNode([COMMAND, file, '-o', path]);
    if (failed) throw new Error(error);
    return { file, url: pathToFileURL(path).href, loads: [] };
  });
  for (let round = 0; round < LOADS; round++) {
    for (const { url, loads } of replays) {
      const page = await opened(browser, url);
      loads.push(await page.evaluate('window.firstScreen'));
      await page.close();
    }
  }
  for (const { file, url, loads } of replays) {
    const page = await opened(browser, url);
    const { elements, jumps, found } = await explore(page);
    await page.close();
    const ms = (value) => `${value.toFixed(0)} ms`;
    console.log(`\nThe replay of ${basename(file)} (${(statSync(file).size / 1e6).toFixed(0)} MB)`);
    console.log(
      `  first screen ${ms(median(loads))}; jump to a step ${ms(median(jumps))}, at worst ${ms(Math.max(...jumps))}`,
    );
    console.log(
      `  search: first hits ${ms(found.first)}, all ${ms(found.all)}, longest task ${found.longestTask ? ms(found.longestTask) : 'under 50 ms'}`,
    );
    if (file !== files[0])
      verdict('first screen against the first session', median(loads) / median(replays[0].loads), 1.5, '×');
    verdict('most elements at once', elements, 5000, '');
    verdict(`slowest of ${JUMPS} jumps`, Math.max(...jumps), 100, ' ms');
  }
  await browser.close();
}
