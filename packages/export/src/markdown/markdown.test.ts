import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { abandoned, agent, note, prompt, reply, sessionOf, shell } from '../../../model/src/testing.ts';
import { formatOfPath } from '../index.ts';
import { hostileText, sessionSaying } from '../testing.ts';
import { exportMarkdown } from './index.ts';
import { prose } from './prose.ts';

const markdownOf = (...sessions) => [...exportMarkdown(sessions)].join('');
const rendered = (...sessions) => marked.parse(markdownOf(...sessions));

test('no text changes the structure, or adds HTML, an image or a control code', () => {
  const plain = sessionOf([prompt('Last'), reply('Done')]);
  const tail = (html) => html.slice(html.indexOf('<h1>A session'));
  const expected = tail(rendered(sessionSaying('a'), plain));
  const check = (text) => {
    const html = rendered(sessionSaying(text), plain);
    expect(tail(html)).toBe(expected);
    expect(html).not.toMatch(/<!--|<script|<img|<pre>(?!<code)|href="javascript|\x1b|\0/);
    // A prompt that says nothing is taken for an answer, which adds that one section.
    const headings = html.replace('<h3>Decided</h3>', '').match(/<h[123]>/g);
    expect(headings.join('')).toMatch(/^<h1>(<h3>){7}<h2><h1>(<h3>){6}<h2>$/);
    expect(html.match(/<details/g).length).toBe(html.match(/<\/details>/g).length);
    expect(html.match(/<summary>/g).length).toBe(html.match(/<\/details>/g).length);
    expect(html.match(/<summary>/g).length).toBe(html.match(/<\/summary>/g).length);
  };
  fc.assert(fc.property(hostileText, check), { seed: 5, numRuns: 300 });
});

test('an answer to a hook is labelled, and a brief is not the user’s', () => {
  const hook = { ...note('automated', 'Stop hook'), unprompted: true };
  const text = markdownOf(sessionOf([prompt('Go', { delegated: true }), reply('Done'), hook, reply('Noted')]));
  expect(text).toContain('**Another agent**');
  expect(text.match(/Housekeeping.*\n\n.*/g)).toEqual([expect.stringMatching(/Noted$/)]);
});

test('ordinary Markdown means what it meant', () => {
  const text =
    'A **bold** `x<y>` [link](https://x.test/a_b) in snake_case.\n\n1. one\n   - [x] two\n2. three\n\n| a | b |\n|:--|--:|\n| 1 | 2 |\n\n```js\nlet a;\n```\n\n> said';
  expect(marked.parse(prose(text))).toBe(marked.parse(text));
});

test('HTML shows as typed, and a remote image is a link', () => {
  expect(marked.parse(prose('<b>x</b> ![chart](https://x.test/c.png)'))).toBe(
    '<p>&lt;b&gt;x&lt;/b&gt; <a href="https://x.test/c.png">Image: chart</a></p>\n',
  );
});

test('output comes whole, in pieces, in a fence that it cannot close', () => {
  const output = `${'line\n'.repeat(80_000)}\`\`\`\`\`\nend`;
  const pieces = [...exportMarkdown([sessionOf([prompt('Go'), shell('a', output), shell('b', output)])])];
  expect(pieces.length).toBeGreaterThan(2);
  expect(marked.lexer(pieces.join('')).filter(({ text }) => text === output)).toHaveLength(2);
});

test('nested steps, left-out steps, images and comments all appear', () => {
  const session = sessionOf([
    prompt('Go', { images: ['i'] }),
    agent([reply('Inner')]),
    abandoned([prompt('Undone')]),
    note('leftOut', 'Steps 4–9 were left out'),
  ]);
  const comment = { id: 'c', event: session.events[1].events[0].id, step: '2.1', replyTo: null, time: '2026-01-01' };
  session.images = [{ id: 'i', mediaType: 'image/png', data: 'AAAA' }];
  session.comments = [
    { ...comment, author: 'Ann', text: 'Why?' },
    { ...comment, id: 'd', replyTo: 'c', author: 'Bo', text: 'Because' },
  ];
  expect(markdownOf(session)).toMatch(
    /Image \(PNG, 3 B\).*2\.1<.*Inner.*Ann.*Why\?.*Bo\*\* replied.*Because.*Abandoned branch.*Undone.*Steps 4–9/s,
  );
});

test('each link to a step has one target, across sessions', () => {
  const html = rendered(sessionSaying('a'), sessionSaying('b'));
  const all = (pattern) => [...html.matchAll(pattern)].map(([, name]) => name).sort();
  expect(all(/name="(.*?)"/g)).toEqual([...new Set(all(/href="#(.*?)"/g))]);
  expect(html).toContain('href="#session-2-step-1"');
});

test('a path names its format', () => {
  expect(['a.MD', 'a.svg', 'a.json', 'a.html', 'a.txt', 'md'].map(formatOfPath)).toEqual([
    'markdown',
    'svg',
    'json',
    'html',
    undefined,
    undefined,
  ]);
});

test('a prompt that followed the request is listed with its step', () => {
  const session = sessionOf([prompt('Plan the cart'), reply('A'), prompt('That is wrong, it has no tax'), reply('B')]);
  expect(markdownOf(session)).toMatch(/### Then\n\n- That is wrong, it has no tax \(step .*3/);
});
