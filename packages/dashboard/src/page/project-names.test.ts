import { expect, test } from 'vitest';
import { projectNamer } from './project-names.ts';

test('projects with one name get as much of their paths as tells them apart', () => {
  const paths = ['/srv/shop', '/srv/a/web/api', '/srv/b/web/api', 'C:\\work\\api', '/'];
  expect(paths.map(projectNamer(paths))).toEqual(['shop', 'a/web/api', 'b/web/api', 'work/api', '/']);
});
