import { expect, test } from 'vitest';
import { relativePath } from './paths.ts';
import { jsonText, oneLine, plainText } from './text.ts';

test('plain text has no colours, cursor moves, titles or other control codes', () => {
  expect(plainText('\x1b]0;title\x07\x1b[2K\x1b[38;2;1;2;3ma\x1b[0m\x08\r\nb\rc\td\x1b')).toBe('a\nb\nc\td');
});

test('shortens between code points', () => {
  expect(oneLine('🙂🙂🙂🙂\n🙂', 3)).toBe('🙂🙂…');
});

test('JSON never holds a raw line or paragraph separator', () => {
  expect(jsonText('a\u2028b\u2029')).toBe('"a\\u2028b\\u2029"');
});

test('paths are made relative to the project, on Windows without regard to case', () => {
  expect(relativePath('c:\\w\\App\\src\\a.ts', 'C:\\w\\app')).toBe('src/a.ts');
  expect(relativePath('~\\app\\a.ts', '~\\app')).toBe('a.ts');
  expect(relativePath('/w/app-two/a.ts', '/w/app')).toBe('/w/app-two/a.ts');
});
