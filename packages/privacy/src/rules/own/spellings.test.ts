import { reply, sessionOf } from '@vibe-replay/model/testing';
import { expect, test } from 'vitest';
import { maskTexts, textMasker } from '../../redact/mask-text.ts';
import { redact } from '../../redact/redact.ts';
import { select } from '../../select/select.ts';
import { NO_OWN_RULES } from './own-rules.ts';

const masked = (literal, text) => textMasker([literal])(text).replaceAll('[masked:secret]', '█');

const SAME_NAMES = [
  ['Acme Tools', 'acme-tools', 'AcmeTools', 'acmetools', 'ACME_TOOLS', 'acme.tools', 'Acme+Tools', 'Acme%20Tools'],
  ['Acme Tools', 'Acme%2520Tools', 'Acme&nbsp;Tools', 'Acme\u00a0Tools', 'Ac\u200bme Tools', '\\x41cme&#32;Tools'],
  ['Müller Söhne', 'Mu\u0308ller So\u0308hne', 'Muller Sohne', 'mueller-soehne', 'M\\u00fcller S\\u00f6hne'],
  [
    'MÜLLER SÖHNE',
    'M&uuml;ller S&#xF6;hne',
    'M%C3%BCller+S%C3%B6hne',
    'M\\303\\274ller S\\xc3\\xb6hne',
    'M\\xfcllerS\\xf6hne',
  ],
  ["O'Brien & Co", 'O’Brien &amp; Co', 'o-brien-and-co', 'O&rsquo;Brien & Co', 'OBrienAndCo', 'O%27Brien%20%26%20Co'],
  ['Zoë', 'Zoe\u0308', 'zoe', 'Zo\\u00EB', 'Zo&euml;'],
  ['Søren Groß', 'Soeren Gross', 'soren_gross', 'S&oslash;ren Gro&szlig;'],
  ['李明', '\\u674e\\u660e', '%E6%9D%8E%E6%98%8E', '&#26446;&#26126;'],
  ['Σοφίας', 'ΣΟΦΙΑΣ'],
];

test.each(SAME_NAMES.map((spellings) => [spellings]))('any of %j masks all of them', (spellings) => {
  for (const typed of spellings)
    for (const text of spellings) expect(masked(typed, `to ${text} now`), `${typed} in ${text}`).toBe('to █ now');
});

test.each([
  ['**Acme** Tools', '**█** █'],
  ['_Acme_ `Tools`', '_█_ `█`'],
  ['**A**cme Tools', '**█**█'],
  ['<b>Acme</b> <span class="x">Tools</span>', '<b>█</b> <span class="x">█</span>'],
  ['Acme <a title="Acme Tools">Tools</a>', '█ <a title="█">█</a>'],
  ['[Acme](https://example.com/a) Tools', '[█](https://example.com/a) █'],
  ['src/acme-tools.js newAcmeToolsClient', 'src/█.js new█Client'],
  ['@acme/tools', '@█/█'],
  ['C:\\acme\\tools', 'C:\\█\\█'],
  ['// by Acme\n// Tools', '// by █\n// █'],
  ['+ * Acme\r\n+ * Tools', '+ * █\r\n+ * █'],
  ['  9→;; Acme\n 10→;; Tools', '  9→;; █\n 10→;; █'],
  ['a.py:9:# Acme\na.py-10-# Tools', 'a.py:9:# █\na.py-10-# █'],
  ['REM Acme\nREM Tools', 'REM █\nREM █'],
  ['"x\\nAcme\\n# Tools"', '"x\\n█\\n# █"'],
  ['100%acme_tools', '100%█'],
])('masks a name in %j and keeps the shape around it', (text, expected) => {
  expect(masked('Acme Tools', text)).toBe(expected);
});

test.each(['**Acme** Tools', '<b>Acme</b> Tools', 'Acme\n// Tools'])('a name may be typed as %j', (typed) => {
  expect(masked(typed, 'by Acme Tools.')).toBe('by █.');
});

test.each([
  ['Acme Tools', 'Ask Acme. Tools are sold. acme = tools(); Acme makes tools'],
  ['acme', 'a mac menu, mac_menu'],
  ['Red Art', 'shared_article, redArtichoke'],
  ['Northwind', 'the north window'],
  ['Zoë', 'zoetrope'],
  ['C++', 'a, b, c'],
  ['A&B', 'f(a, b) ab'],
  ['.config', 'the config'],
  ['1.25', '125, 1-25, 12.5'],
  ['42', '4*2, 4.2, 4 2'],
])('%j leaves %j alone', (literal, text) => {
  expect(masked(literal, text)).toBe(text);
});

test('a passage is found though formatting lies in it', () => {
  const words = Array.from({ length: 45 }, (_, index) => `word${index}`);
  expect(masked(words.join(' '), words.map((word) => `**${word}**`).join(' '))).not.toContain('word');
});

test('text that nearly matches in very many ways is searched to its end', () => {
  for (const filler of [' ', '\n', '*', '_', '<b>', '](a)', '\\n', '\\', '\n1\t', '%25', '&amp;', '\u0308', '. '])
    expect(masked('a a a a a a a b', `${`a${filler.repeat(6)}`.repeat(2000)}c a-a-a-a-a-a-a-b`)).toMatch(/c █$/);
});

test('masking a number leaves the figures in our own notes', () => {
  const session = sessionOf([reply('2')]);
  const remarks = { notes: ['Skipped 2 records.'], leftOut: ['2 images were left out.'] };
  expect(maskTexts({ ...session, ...remarks }, ['2'])).toMatchObject(remarks);
});

test('masking a number leaves the steps that were left out as they are named', () => {
  const whole = sessionOf(Array.from({ length: 43 }, () => reply('It is 42')));
  const excerpt = select(whole, { droppedSteps: ['40', '41', '42'] });
  const [byCommand] = redact([excerpt], { ...NO_OWN_RULES, literals: ['42'] });
  for (const { events } of [maskTexts(excerpt, ['42']), byCommand])
    expect(events.slice(-2)).toMatchObject([
      { text: 'Steps 40–42 were left out', span: { lastStep: '42' } },
      { text: 'It is [masked:secret]', step: '43' },
    ]);
});
