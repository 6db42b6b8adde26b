import { call, reply, sessionOf } from '@vibe-replay/model/testing';
import { expect, test } from 'vitest';
import { redact } from '../../redact/redact.ts';
import { random } from '../../testing.ts';
import { NO_OWN_RULES } from './own-rules.ts';

const MASK = '[masked:secret]';
const maskedSession = (events, own, more = {}) => redact([sessionOf(events, more)], { ...NO_OWN_RULES, ...own })[0];
const masked = (text, own, more?) => maskedSession([reply(text)], own, more).events[0].text;

test.each([
  ['Q', 'q', MASK],
  ['a.c', 'abc A.C', `abc ${MASK}`],
  ['Zürich', 'ZÜRICH', MASK],
  ['falcon', 'fal\x1b[31mcon\x1b[0m', `${MASK}\x1b[0m`],
  ['blue falcon', '?q=blue%20falcon', `?q=${MASK}`],
  ['blue\nfalcon', '"blue\\nfalcon"', `"${MASK}"`],
  ['blue\n- falcon', ' a\n-blue\r\n-- falcon\n+b', ` a\n-${MASK}\r\n-${MASK}\n+b`],
  ['blue falcon', '     1\tblue\n     2\tfalcon', `     1\t${MASK}\n     2\t${MASK}`],
  ['the first line of the plan\nthe second', '+the first line of the plan\n-x', `+${MASK}\n-x`],
  ['secret', `${MASK} secret`, `${MASK} ${MASK}`],
])('masks the literal %j in %j', (literal, text, expected) => {
  expect(masked(text, { literals: [literal] })).toBe(expected);
});

test('masks a literal too long for one pattern', () => {
  const literal = random(50_000);
  expect(masked(`<${literal}>`, { literals: [literal] })).toBe(`<${MASK}>`);
});

test('masks a literal in titles, argument names and numbers, and counts it once', () => {
  const events = [call('other', { input: { Falcon: 4711, other: 12 } })];
  const session = maskedSession(events, { literals: ['falcon', '4711'] }, { title: 'FALCON' });
  expect([session.title, session.masked.secrets]).toEqual([MASK, 2]);
  expect(session.events[0].input).toEqual({ [MASK]: MASK, other: 12 });
});

test('masks what a pattern matches, even one that can match nothing', () => {
  expect(masked('a ACME-12 acme-1', { patterns: ['(ACME-\\d+)?'] })).toBe(`a ${MASK} acme-1`);
});

test('keeps an exception, but not a secret that merely holds one', () => {
  const token = `ghp_${random(36)}`;
  const kept = `${token} Help@example.com acme-sdk jdoe`;
  const own = { literals: ['acme'], exceptions: [token, 'help@example.com', 'acme-sdk', 'jdoe'] };
  expect(masked(`${kept} acme ${token}x`, own, { project: '/home/jdoe/shop' })).toBe(`${kept} ${MASK} ${MASK}`);
});

test('masks a text that is both a literal and an exception', () => {
  expect(masked('acme', { literals: ['ACME'], exceptions: ['acme'] })).toBe(MASK);
});
