import { expect, test } from 'vitest';
import { convertPlan } from './plan-text.ts';

test('a plan saved with CRLF keeps each to-do and its state', () => {
  const plan = [
    '---',
    'name: 2024',
    'todos:',
    '  - content: 1.10',
    '    status: in_progress',
    '  - content: |',
    '      Two',
    '      lines',
    '    status: cancelled',
    '---',
    'Body',
  ];
  expect(convertPlan(plan.join('\r\n'))).toBe(
    '# 2024\n\nBody\n\n## To-dos\n\n- [ ] 1.10 (in progress)\n- [ ] Two\n  lines (cancelled)\n',
  );
});

test('an older plan loses its ids, and keeps its rules and its own checklist', () => {
  const body = '# Tax\n\n---\n\nText\n\n---\n\n### To-dos\n\n- [ ] Round\n';
  expect(convertPlan(`<!-- ${'11111111-2222-4333-8444-555555555555 '.repeat(2)}-->\n${body}`)).toBe(body);
});

test('front matter that is not valid YAML is kept as text', () => {
  expect(convertPlan('---\ntodos:\n  - content: Fix: the cart\n---\n# Cart\n')).toContain('Fix: the cart');
});

test('text between two opening rules is kept', () => {
  const plan = '---\nRead this first.\n---\n\n# Tax\n';
  expect(convertPlan(plan)).toBe(plan);
});

test('to-dos that are plain text are kept', () => {
  expect(convertPlan('---\ntodos:\n  - Round\n---\n# Tax\n')).toContain('- [ ] Round');
});
