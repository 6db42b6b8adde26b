import { expect, test } from 'vitest';
import { describeFindings, describeScan } from './scan-text.ts';

const line = { kind: 'secret', rule: 'Private key', steps: ['2'], elsewhere: [], context: '[masked:secret]' };
const report = {
  ...{ id: 'a', title: 'Keys', homes: 1, logins: 0, lookAlikes: [], images: [] },
  redactions: [line, line, line],
  wholeFiles: [{ path: 'src/\x1b[2Jcart.js', status: 'created' }],
};

test('gives values that read alike one row, and lists whole files', () => {
  expect(describeScan([report], true)).toMatch(/Private key ×3 {2}step 2 .*created {2}src\/cart\.js/s);
});

test('promises no masking when it is turned off', () => {
  const text = describeScan([report], false);
  expect(text).toContain('Would NOT be masked: secrets');
  expect(text).not.toContain('Would be masked');
});

test('before publishing, names only the sessions that have something to check', () => {
  const plain = { ...report, title: 'Plain', redactions: [], wholeFiles: [] };
  expect(describeFindings([plain], true)).toBe('Nothing looks like a secret.');
  expect(describeFindings([plain, report], true)).toMatch(/^Keys\n.*Private key/s);
  expect(describeFindings([plain], false)).toContain('Would NOT be masked: 1 home folder');
});
