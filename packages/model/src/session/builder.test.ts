import { expect, test } from 'vitest';
import { SessionBuilder } from './builder.ts';

const sessionIn = (project) =>
  new SessionBuilder().finish({ id: 's', source: 't', assistant: 'T', title: '', project }, []);

test('a project that is longer than any path is ignored, with a warning', () => {
  expect(sessionIn('/srv/app')).toMatchObject({ project: '/srv/app', warnings: [] });
  expect(sessionIn('/srv'.repeat(2000))).toMatchObject({
    project: null,
    warnings: [expect.stringContaining('folder')],
  });
});
