import { abandoned, agent, call, note, prompt, reply, sessionOf, shell } from '@vibe-replay/model/testing';
import { expect, test } from 'vitest';
import { imagesInText } from './inline-images.ts';
import { select } from './select.ts';

const MARK = 'MARKMARK';
const everywhere = (make) => sessionOf([prompt('Go'), make(), agent([make()]), abandoned([make()])]);
const without = (kind, session) => JSON.stringify(select(session, { omit: [kind] }));

test.each([
  ['file-contents', 'an MCP result', () => call('mcp', { output: MARK })],
  ['file-contents', 'nested arguments', () => call('mcp', { input: { edits: [{ [MARK]: MARK }], path: { MARK } } })],
  [
    'file-contents',
    'an unknown tool',
    () => call('other', { input: { body: MARK, path: `a\n${MARK}` }, output: MARK }),
  ],
  ['file-contents', 'an attachment', () => ({ ...note('info'), detail: MARK })],
  ['file-contents', 'a fetched file', () => call('web', { target: 'file:///app/a', links: [], output: MARK })],
  ['tool-output', 'an MCP result', () => call('mcp', { output: MARK })],
  ['thinking', 'tags in a reply', () => reply(`<think>\n${MARK}\n</think>\nDone`)],
  ['thinking', 'a thinking tool', () => call('mcp', { name: 'mcp__s__sequentialthinking', input: { text: MARK } })],
])('omitting %s covers %s at every depth', (kind, _, make) => {
  expect(without(kind, everywhere(make))).not.toContain(MARK);
});

test('an MCP call still names its file', () => {
  const session = sessionOf([call('mcp', { input: { path: '/app/a', content: MARK } })]);
  expect(select(session, { omit: ['file-contents'] }).events[0].input).toEqual({
    path: '/app/a',
    content: '[left out]',
  });
});

const PNG = `iVBORw0KGgo${'Ab+/'.repeat(40)}${MARK}=`;
const SVG = `<svg xmlns='http://www.w3.org/2000/svg'><svg></svg><text>${MARK}</text></svg>`;

test.each([
  ['an address', `data:image/png;base64,${PNG}`],
  ['an address of another type', `data:application/octet-stream;base64,${PNG}`],
  ['an unknown format', `data:image/jxl;base64,AAAA${MARK}`],
  ['an escaped address', `data:image/png;base64,${PNG}`.replaceAll('/', '\\/')],
  ['an address in an address', encodeURIComponent(`data:image/png;base64,${PNG}`)],
  ['bare base64', `/9j/4AAQ${'Ab+/'.repeat(9)}${MARK}`],
  ['wrapped base64', PNG.replace(/.{76}/g, '$&\n')],
  ['wrapped base64 in JSON', PNG.replace(/.{76}/g, '$&\\n')],
  ['partly masked base64', PNG.replace('Ab+/Ab', '[masked:secret]')],
  ['SVG', `data:image/svg+xml;utf8,${SVG}`],
  ['escaped SVG', `data:image/svg+xml,${encodeURIComponent(SVG)}`],
  ['SVG in base64', `${btoa(`<?xml version="1.0"?><svg>1`)}${MARK}`],
])('an image as %s is reported and omitted wherever it stands', (_, image) => {
  const text = `see "${image}" here`;
  const makers = [
    () => prompt(text),
    () => shell(text, text),
    () => call('plan', { plan: text }),
    () => call('mcp', { input: { images: [{ data: image }] }, output: text }),
    () => ({ ...note('info'), detail: text }),
  ];
  for (const session of makers.map(everywhere)) {
    expect(imagesInText(session)).toMatchObject([{ steps: ['2', '3.1', '4.1'] }]);
    expect(without('images', session)).not.toContain(MARK);
    expect(without('images', session)).toMatch(/see \\"(?:data:application[^,]*,)?\[image left out]/);
    expect(without('images', session)).toContain('\\" here');
  }
});

test('code that only speaks of images stays', () => {
  const code = `'data:image/png;base64,' + data; startsWith('iVBORw0KGg'); <svg><path/></svg> /docs/9j/${'a'.repeat(40)}`;
  expect(select(sessionOf([reply(code)]), { omit: ['images'] }).events[0].text).toBe(code);
});

test.each([
  [
    `cat > a <<'EOF'\n${MARK}\nEOF\ngit commit -F - <<'EOF'\nSubject\nEOF`,
    /^cat > a.*\n\[left out\]\nEOF\n.*\nSubject/,
  ],
  [`zsh -lc 'cat > a <<'\\''EOF'\\''\n${MARK}\nEOF'`, /\[left out\]\nEOF'$/],
  [`cat > a <<EOF\n${MARK}`, /^cat > a/],
  [`$text = @'\n${MARK}\n'@\n$text | Out-File a`, /^\[left out\]$/],
  [`printf '%s\\n' "a; ${MARK}" | tee a`, /^\[left out\]$/],
])('file contents go from the command %j', (command, kept) => {
  const written = call('shell', {
    command,
    input: { command },
    output: command.includes('tee') ? MARK : '',
    edits: [],
  });
  const [event] = select(sessionOf([written]), { omit: ['file-contents'] }).events;
  expect(JSON.stringify(event)).not.toContain(MARK);
  expect(event.command).toMatch(kept);
});
