import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { marked } from 'marked';
import { assistant, removeScratch, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { edgeFile, recordedHome, vibeReplay } from './command.ts';

test.afterEach(removeScratch);

function svgSaying(text) {
  const records = [
    user(`Go ${text}`),
    assistant(text),
    ...tool('Bash', { command: text }, text),
    ...tool('Read', { file_path: text }, text),
  ];
  const { cwd } = vibeReplay([
    'export',
    join(scratch({ 's.jsonl': transcript(records) }), 's.jsonl'),
    '-f',
    'svg',
    '-o',
    'preview.svg',
  ]);
  return readFileSync(join(cwd, 'preview.svg'), 'utf8');
}

const addressOf = (svg) => `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;

test('Markdown shows HTML as it was typed', async ({ page }) => {
  for (const name of ['script-tags', 'html-comment', 'angle-brackets', 'styled-html']) {
    const { content } = JSON.parse(readFileSync(edgeFile(name), 'utf8').split('\n')[0]).message;
    await page.setContent(marked.parse(vibeReplay(['export', edgeFile(name), '-f', 'markdown']).stdout));
    await expect(page.locator('blockquote').last()).toContainText(content, { useInnerText: true });
    await expect(page.locator('img, script, form, style')).toHaveCount(0);
  }
});

test('a preview of any text is an image that loads', async ({ page }) => {
  const svgs = ['\uffff\x08\0\udc00"&<\x1b[31m', ']]></style><script><!--', '😀'.repeat(999)].map(svgSaying);
  await page.setContent(svgs.map((svg) => `<img src="${addressOf(svg)}">`).join(''));
  const widths = await page.$$eval('img', (images) => images.map((image) => image.naturalWidth));
  expect(widths).toEqual(svgs.map(() => 760));
  expect(svgs.join('')).not.toMatch(/<script|<foreignObject|<img|<image/);
});

test('wide text stays inside the card', async ({ page }) => {
  for (const text of ['漢字', 'W', 'ordinary words ']) {
    await page.goto(addressOf(svgSaying(text.repeat(300))));
    const edges = await page.$$eval('text', (all) => all.map((each) => each.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThan(756);
  }
});

test('a preview plays, keeps still for reduced motion, and follows the colour scheme', async ({ page }) => {
  const { cwd } = vibeReplay(['export', 'd3e0', '-f', 'svg', '-o', 'preview.svg'], { home: recordedHome() });
  await page.goto(addressOf(readFileSync(join(cwd, 'preview.svg'))));
  const shownAt = (seconds) =>
    page.evaluate((time) => {
      for (const animation of document.getAnimations()) animation.currentTime = time * 1000;
      const groups = [...document.querySelectorAll('g')].filter((each) => getComputedStyle(each).opacity === '1');
      return groups.map((each) => each.textContent).join(' ');
    }, seconds);
  expect(await shownAt(0)).toMatch(/^Asked.*Outcome/);
  expect(await shownAt(7)).toMatch(/^Task 1 of 1.*How does checkout/);
  await expect(page.locator('.page')).toHaveCSS('fill', 'rgb(255, 255, 255)');
  await page.emulateMedia({ reducedMotion: 'reduce', colorScheme: 'dark' });
  await expect(page.locator('.page')).toHaveCSS('fill', 'rgb(21, 23, 26)');
  expect(await shownAt(7)).toMatch(/^Asked.*Outcome/);
});
