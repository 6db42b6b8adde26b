import { createHash, randomUUID } from 'node:crypto';
import { reply, sessionOf } from '@vibe-replay/model/testing';
import { expect, test } from 'vitest';
import { NO_OWN_RULES } from '../rules/own/own-rules.ts';
import { madeUpSecrets, random, tracesOf } from '../testing.ts';
import { audit } from './audit.ts';

const sightings = (...texts) =>
  audit([sessionOf(texts.map((text) => reply(text)))], { rules: NO_OWN_RULES })[0].sightings;
const digest = (algorithm, encoding) => createHash(algorithm).update('a').digest(encoding);

test('lists a value once, under the rule that recognised it, with every step', () => {
  const password = random(14);
  expect(sightings(`try ${password} now`, 'no', `DB_PASSWORD=${password}`)).toEqual([
    { kind: 'secret', rule: 'Password', steps: ['1', '3'], elsewhere: [], context: 'try [masked:secret] now' },
  ]);
});

test('shows no secret, nor a neighbouring or unrecognised one', () => {
  const secrets = [
    ...madeUpSecrets('audit'),
    ...[random(32), digest('md5', 'hex')].map((text) => ({ text, parts: [text] })),
  ];
  const report = JSON.stringify(sightings(secrets.map(({ text }) => text).join(' ')));
  expect(report).toContain('look-alike');
  expect(secrets.flatMap(tracesOf).filter((trace) => report.includes(trace))).toEqual([]);
});

test.each([
  ['a commit', digest('sha1', 'hex')],
  ['a UUID', randomUUID()],
  ['a checksum', `sha512-${digest('sha512', 'base64')}`],
  ['a path', `/var/folders/k2/${random(30)}/T`],
  ['an image', `data:image/png;base64,${random(80)}`],
  ['a certificate', [random(64, 1), random(64, 2), random(30, 3)].join('\n')],
  ['a call id', `toolu_01${random(22)}`],
  ['a name', 'convertUtf8ToBase64String2'],
])('does not take %s for a secret', (_, text) => {
  expect(sightings(`see ${text}`)).toEqual([]);
});
