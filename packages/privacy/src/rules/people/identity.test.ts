import { describe, expect, test } from 'vitest';
import { Identity } from './identity.ts';

/** The texts of one session, masked, with `□` for a login's mask. */
function masked(project, ...texts) {
  const identity = new Identity();
  identity.addProject(project);
  for (const text of texts) identity.collect(text);
  const mask = identity.masker(new Set());
  return texts.map((text) => mask(text).replaceAll('[masked:user]', '□'));
}

describe('another login', () => {
  test('is masked in paths only', () => {
    const texts = ['COPY a.py /home/celery/app/a.py', '-home-celery-app', 'USER celery', 'from celery import Celery'];
    expect(masked('/home/sam/shop', ...texts)).toEqual([
      'COPY a.py /home/□/app/a.py',
      '-home-□-app',
      ...texts.slice(2),
    ]);
  });

  test('a service’s folder does not make it the author where no project is in a home', () => {
    expect(masked('/srv/shop', '/home/celery/app/a.py', 'USER celery')[1]).toBe('USER celery');
  });

  test('is masked however many there are, and none is taken for the author', () => {
    const logins = Array.from({ length: 1000 }, (_, n) => `person${n}`);
    const listing = (names) => names.map((name) => `/home/${name}/.bashrc`).join('\n');
    expect(masked('/srv/shop', listing(logins))).toEqual([listing(logins.map(() => '□'))]);
  });

  test.each(['j.doe', 'josé', '张伟', 'a_b-c', 'jo@corp'])('%s is masked whole', (login) => {
    expect(masked('/home/sam/shop', `/home/${login}/.ssh`, `in /home/${login}.`)).toEqual([
      '/home/□/.ssh',
      'in /home/□.',
    ]);
  });
});

test('the author’s home becomes ~ in a list of paths, and a route stays', () => {
  const texts = ['PATH=/usr/bin:/Users/admin/bin', 'GET /users/admin'];
  expect(masked('/Users/admin/shop', ...texts)).toEqual(['PATH=/usr/bin:~/bin', 'GET /users/admin']);
});

describe('the author’s login', () => {
  test.each([
    ['celery', 'from celery import Celery'],
    ['celery', 'pip install celery'],
    ['river', 'import river'],
    ['piper', 'const x = require("piper")'],
    ['piper', 'class Piper {'],
    ['robin', 'robin = next(queue)'],
    ['tokio', 'tokio::spawn(task)'],
    ['sam', 'sam deploy --guided'],
    ['river', 'Draw the river in blue'],
  ])('%s is a word where the session has %s', (login, evidence) => {
    const texts = [evidence, `restart ${login} now`];
    expect(masked(`/home/${login}/shop`, ...texts)).toEqual(texts);
    expect(masked(`/home/${login}/shop`, texts[1])).toEqual(['restart □ now']);
  });

  test.each([
    '-rw-r--r-- 1 _ _ 5 a.py',
    '_@box:~$ ls',
    'USER=_',
    'ssh _@build',
    '{"login":"_"}',
    'Author: _',
    '_   875   0.0',
    '-home-_-shop',
  ])('though a word, is masked in %s', (template) => {
    const [, text] = masked('/home/celery/shop', 'import celery', template.replaceAll('_', 'celery'));
    expect(text).toBe(template.replaceAll('_', '□'));
  });

  test.each(['the _ account', 'let _ know', '_(1000)', '_ = Jane Smith', 'branch _/fix', 'db__', '_=CTc/postgres'])(
    'is not made a word by %s',
    (template) => {
      const text = template.replace(/_(?!_)/, 'jsmith');
      expect(masked('/home/jsmith/shop', text, 'ask jsmith').join()).not.toContain('jsmith');
    },
  );

  test('a short one stays inside identifiers and as an abbreviation', () => {
    const text = 'ANN ann_index annQuery build_ann planning';
    expect(masked('/home/ann/shop', `${text}, says Ann`)).toEqual([`${text}, says □`]);
  });
});

describe('the project’s own repository', () => {
  const links = [
    'https://github.com/jsmith/shop-api/pull/5',
    'https://github.com/jsmith/shop-api/pull/new/jsmith/fix',
    'git@github.com:jsmith/shop-api.git',
    'ssh://git@git.corp.com:2222/jsmith/shop-api.git',
    'import "github.com/jsmith/shop-api/internal/cart"',
    'gh pr list --repo jsmith/shop-api',
    'gh api repos/jsmith/shop-api/pulls',
    'Fixed in jsmith/shop-api#7.',
  ];

  test.each(links)('is known by the folder’s name in %s', (link) => {
    expect(masked('/home/jsmith/ShopApi/web', link)).toEqual([link]);
  });

  test.each([
    'origin\tgit@github.com:jsmith/shop-api.git (fetch)',
    'To https://github.com/jsmith/shop-api.git',
    'module github.com/jsmith/shop-api',
    '{"nameWithOwner":"jsmith/shop-api"}',
    'https://github.com/jsmith/shop-api/pull/9\n',
  ])('is known from %j', (evidence) => {
    expect(masked('/home/jsmith/work', evidence, ...links)).toEqual([evidence, ...links]);
  });

  test('keeps the login nowhere else', () => {
    const texts = [
      'https://github.com/jsmith/shop-api-old',
      '/data/jsmith/shop-api',
      '/home/jsmith/shop-api',
      'jsmith',
    ];
    expect(masked('/home/jsmith/shop-api', links[0], ...texts).slice(1)).toEqual([
      'https://github.com/□/shop-api-old',
      '/data/□/shop-api',
      '~/shop-api',
      '□',
    ]);
  });
});
