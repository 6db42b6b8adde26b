import { createHash } from 'node:crypto';
import { call, prompt, reply, sessionOf, shell } from '@vibe-replay/model/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redact } from './redact.ts';

/** Made at test time, so that nothing in the repository looks like a credential. */
const random = (length, seed = '') =>
  `7${createHash('shake256', { outputLength: 400 }).update(`${length}${seed}`).digest('base64').replace(/\W/g, '')}`.slice(
    0,
    length,
  );

const masked = (texts, project = null) =>
  redact([
    sessionOf(
      texts.map((text) => reply(text)),
      { project },
    ),
  ])[0].events.map(({ text }) => text);
const maskedOne = (text, project?) => masked([text], project)[0];

describe('secrets', () => {
  test.each([
    `sk-ant-api03-${random(90)}`,
    `sk-ant-oat01-${random(90)}`,
    `sk-proj-${random(60)}`,
    `sk-${random(48)}`,
    `sk_live_${random(24)}`,
    `ghp_${random(36)}`,
    `github_pat_${random(22)}_${random(59)}`,
    `glpat-${random(20)}`,
    `AKIA${random(16).toUpperCase()}`,
    `AIza${random(35)}`,
    `xoxb-1234567890-${random(24)}`,
    `npm_${random(36)}`,
    `hf_${random(34)}`,
    `SG.${random(22)}.${random(43)}`,
    `eyJ${random(30)}.eyJ${random(60)}.${random(43)}`,
  ])('masks the token %#, wherever it stands', (token) => {
    for (const [before, after] of [
      ['', ''],
      ['key ', '.'],
      ['"a\\n', '"'],
      ['\x1b[32m', '\x1b[0m'],
      ['?a%3D', '&b'],
    ]) {
      expect(maskedOne(before + token + after)).toBe(`${before}[masked:secret]${after}`);
    }
  });

  test.each([
    ['postgres://app:SECRET@db.example.com/shop', 'p@ss:w0rd'],
    ['redis://:SECRET@cache:6379', 'hunter'],
    ['https://SECRET@example.com/repo.git', random(40)],
    ['curl -H "Authorization: Bearer SECRET" x', 'abcdefghijkl'],
    ['Authorization: Basic SECRET', 'dXNlcjpwYXNz'],
    ['Cookie: session=SECRET; theme=dark', random(30)],
    ['https://b.s3.amazonaws.com/f?X-Amz-Expires=60&X-Amz-Signature=SECRET&x=1', random(64)],
    ['https://a.blob.core.windows.net/c?sv=2024&sig=SECRET', `${random(40)}%3D`],
    ['export DB_PASSWORD=SECRET\n', 'c0rr&ct(horse'],
    ['PGPASSWORD=SECRET psql', 'swordfish'],
    ['AWS_SECRET_ACCESS_KEY=SECRET', `${random(20)}/${random(19)}`],
    ['aws_secret_access_key = SECRET', random(40)],
    ['  password: SECRET\n', 'swordfish'],
    ['{"client_secret": "SECRET"}', 'supersecretvalue'],
    ['{\\"api_key\\":\\"SECRET\\"}', random(20)],
    ["const apiKey: string = 'SECRET';", random(20)],
    ['password = "SECRET"', 'correct horse battery'],
    ['Server=db;Password=SECRET;Encrypt=true', 'Tr0ub4dor'],
    ['//registry.example.com/:_authToken=SECRET', random(36)],
    ['mysql -u root -pSECRET shop', 'hunter2'],
    ['curl -u admin:SECRET https://x', 'hunter2'],
    ['deploy --token SECRET', random(24)],
    ['the password is SECRET.', 'Tr0ub4dor'],
    ['POSTGRES_PASSWORD: SECRET\n', 'MyPlainPass'],
    ['DB_PASSWORD=SECRET', 'my_own_pass'],
    ['password=SECRET&user=x', 'Tr0ub&dor3xyz'],
    ['password: SECRET', 'p@ss;w0rd!x'],
    ["SECRET_KEY = 'SECRET'", `a$(${random(30)}`],
    ['app:SECRET@tcp(db:3306)/x', 'hunter2'],
    ['docker login -u me -p SECRET', 'hunter2'],
    ...[
      'DB_PASSWORD_PROD=SECRET',
      'API_KEY_2=SECRET',
      'dbPass: "SECRET"',
      'const apiKey =\n  "SECRET";',
      '**Password:** SECRET',
      '**API key**: `SECRET`',
      '- name: DB_PASSWORD\n  value: "SECRET"',
      "define('DB_PASSWORD', 'SECRET');",
      '<add key="ApiKey" value="SECRET"/>',
      'ENV DB_PASSWORD SECRET',
      'os.environ.get("DB_PASSWORD", "SECRET")',
      'password = process.env.PW || "SECRET"',
      'const API_KEY: &str = "SECRET";',
      'var password string = "SECRET"',
      'password = b"SECRET"',
      'client-key-data: SECRET',
      "{ password: \x1b[32m'SECRET'\x1b[39m }",
      '\x1b[34m"password"\x1b[0m: \x1b[32m"SECRET"\x1b[0m',
    ].map((template) => [template, 'Xk29fjq0Lm']),
  ])('masks the secret in %s', (template, secret) => {
    expect(maskedOne(template.replace('SECRET@', `${secret}@`).replace(/SECRET(?!_)/, secret))).toBe(
      template.replace(/SECRET(?!_)/, '[masked:secret]'),
    );
  });

  const keyLines = [random(64, 'a'), `+${random(63, 'b')}`, 'Ab9=='];
  const key = (separator) =>
    ['-----BEGIN RSA PRIVATE KEY-----', ...keyLines, '-----END RSA PRIVATE KEY-----'].join(separator);

  test.each(['\n', '\\n', '\n+', '\n    12\t', '\napi-1  | ', '\nkeys/a.pem-2-', ' '])(
    'masks a private key line by line, between %j',
    (separator) => {
      const result = maskedOne(key(separator));
      for (const line of keyLines) expect(result).not.toContain(line.slice(1));
      expect(result.split('\n')).toHaveLength(key(separator).split('\n').length);
    },
  );

  test('a colour code inside a token does not hide it', () => {
    expect(maskedOne(`\x1b[01;31m\x1b[Ksk-ant\x1b[m\x1b[K-api03-${random(40)} x`)).toBe(
      '\x1b[01;31m\x1b[K[masked:secret] x',
    );
  });

  test('masks a private key that was cut short, and counts it once', () => {
    const [session] = redact([sessionOf([reply(`${key('\n').slice(0, 150)}\nand then prose`)])]);
    expect(session.events[0].text).toBe(
      '-----BEGIN RSA PRIVATE KEY-----\n[masked:secret]\n+[masked:secret]\nand then prose',
    );
    expect(session.masked.secrets).toBe(1);
  });

  test('a secret recognised once is masked everywhere, earlier text included', () => {
    expect(masked(['try zebrafinch7 or p@ss/9x!', 'DB_PASSWORD=zebrafinch7', 'amqp://a:p%40ss%2F9x!@host'])[0]).toBe(
      'try [masked:secret] or [masked:secret]',
    );
  });

  test('a common word is masked only where it is recognised', () => {
    expect(masked(['postgres://postgres:postgres@db/x', 'restart postgres'])).toEqual([
      'postgres://postgres:[masked:secret]@db/x',
      'restart postgres',
    ]);
  });

  test('reaches every field, and the names and values of arguments', () => {
    const token = `ghp_${random(36)}`;
    const events = [
      prompt(token),
      shell(token, token),
      call('mcp', { name: token, input: { [token]: [{ id: token, type: token }], password: 'hunter' } }),
      call('edit', {
        edits: [{ path: token, action: 'modify', hunks: [{ oldStart: 1, newStart: 1, diff: `+${token}` }] }],
      }),
      call('agent', { task: token, brief: token, events: [reply(token)] }),
    ];
    const [session] = redact([sessionOf(events, { title: token, branch: token, warnings: [token] })]);
    expect(JSON.stringify(session)).not.toMatch(/ghp_|hunter/);
    expect(session.masked).toEqual({ secrets: 2, emails: 0, homes: 0, logins: 0 });
  });

  test('leaves image data and its input alone', () => {
    const data = `iVBORw0KGg/AKIA${random(16).toUpperCase()}/`;
    const session = sessionOf([reply('TOKEN_SECRET=abcdef123')], {
      images: [{ id: 'image1', mediaType: 'image/png', data }],
    });
    const before = structuredClone(session);
    expect(redact([session])[0].images[0].data).toBe(data);
    expect(session).toEqual(before);
  });
});

describe('identity', () => {
  test('masks e-mail addresses', () => {
    expect(maskedOne('Author: Alice <alice.w+x@corp.example>, 联系bob@mail.co.uk.')).toBe(
      'Author: Alice <[masked:email]>, 联系[masked:email].',
    );
  });

  test.each(['{"url":"https://x.com","email":"_"}', '1,https://x.com,_', 'https://x.com?email=_'])(
    'masks the address in %s',
    (template) => {
      for (const address of ['Jane.Roe@Corp.Com', 'jane@münchen.de']) {
        expect(maskedOne(template.replace('_', address))).toBe(template.replace('_', '[masked:email]'));
      }
    },
  );

  test.each([
    ['/nfs/home/jsmith/app', 'HOME=/nfs/home/jsmith USER=jsmith', 'HOME=~ USER=[masked:user]'],
    ['/home/CORP/jsmith/app', '/home/CORP/jsmith/app', '~/app'],
    ['D:\\work', 'C:\\Users\\John Smith\\AppData', '~\\AppData'],
    ['/Users/alicewonder/app', 'see /Users/alicewonder/app/a.js', 'see ~/app/a.js'],
    ['/Users/alicewonder/app', '-Users-alicewonder-app by AliceWonder', '-Users-[masked:user]-app by [masked:user]'],
    ['/Users/alicewonder/app', '%2FUsers%2Falicewonder%2Fapp', '%2FUsers%2F[masked:user]%2Fapp'],
    ['/home/j.doe/app', '-home-j-doe-app', '-home-[masked:user]-app'],
    [
      'C:\\Users\\Sam Hill\\app',
      'c:/users/sam hill/x, "C:\\\\Users\\\\Sam Hill\\\\y", /mnt/c/Users/Sam Hill',
      '~/x, "~\\\\y", ~',
    ],
    ['/home/ann/app', 'ann is planning an annual', '[masked:user] is planning an annual'],
    ['/home/dev/app', 'npm run dev > /dev/null in /home/dev/app', 'npm run dev > /dev/null in ~/app'],
    [
      '/home/dev/app',
      '-rw-r--r-- 1 dev dev 5 a\ndev@box:~$ USER=dev',
      '-rw-r--r-- 1 [masked:user] [masked:user] 5 a\n[masked:user]@box:~$ USER=[masked:user]',
    ],
    ['/root/app', 'the root of /root/app is not /srv/root', 'the root of ~/app is not /srv/root'],
    ['/srv/app', 'cat /home/carolx/.bashrc # carolx', 'cat ~/.bashrc # [masked:user]'],
    ['/srv/app', '/data/u/carolx/.claude/projects/x /data/u/carolx/y', '~/.claude/projects/x ~/y'],
    ['/home/dev/app', 'copied from /Users/colleague/x', 'copied from /Users/[masked:user]/x'],
  ])('in %s, masks %s', (project, text, expected) => {
    expect(maskedOne(text, project)).toBe(expected);
  });
});

test.each([
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'const token = getToken(req);',
  'const secret = process.env.JWT_SECRET;',
  'git@github.com:me/app.git',
  'task-queue-worker-retry-policy.ts and sk-loading-spinner-container',
  'password: z.string().min(8)',
  'password: string;',
  'connect(user=user, password=password)',
  'PASSWORD=${DB_PASSWORD} API_KEY=your-key-here TOKEN=$TOKEN',
  '{ password: "Password is required", credentials: "same-origin", token: "identifier" }',
  'max_tokens: 4096, sort_key = "created_at"',
  'postgres://localhost/dev http://localhost:3000/a@b',
  'logo@2x.png react@18.2.0 @types/node',
  '+@pytest.mark.unit\n+@app.route("/")',
  'Author: somebody',
  '--- PASS: TestLogin2 (0.00s)',
  'Authorization: Bearer ${token} for bearer authentication',
  'PWD=/Data/app',
  '{ pass: "passed", "confirmPassword": "Confirm", "password": "Passwort", newPassword: "too short" }',
  'private_key: ed25519.Ed25519PrivateKey\napi_key: Base64String\ntoken_id = "a8f3k2j9x0q1"',
  'GET /Users/Create, CREATE TABLE orders, <Link to="/home/orders/42">',
  'curl -X POST http://auth-users:8080/health; docker run --name mysql -p3306:3306',
  'Fix the refresh token\n3f78685a Add a test',
  'import Home from "./pages/home/Home.tsx"; go("/home/settings")',
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem);',
])('leaves %s alone', (text) => {
  expect(maskedOne(text, '/home/dev/app')).toBe(text);
});

test('masking twice changes nothing more', () => {
  const pieces = [
    'password=',
    'TOKEN=',
    '"',
    ' ',
    '\n',
    ':',
    '://a:',
    '@x.io',
    '/home/carolx/',
    'Bearer ',
    random(24),
    `ghp_${random(36)}`,
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), (parts) => {
      const once = maskedOne(parts.join(''), '/home/carolx/app');
      expect(maskedOne(once, '~/app')).toBe(once);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('a recorded remote and the branch of a request are masked like other text', () => {
  const session = sessionOf([reply('Done')], { remote: `https://sam:${random(24)}@example.org/acme/bluebird` });
  const usage = [{ id: 'a', step: '1', branch: 'bluebird-launch' }];
  const [shared] = redact([{ ...session, usage }], { literals: ['bluebird'], patterns: [], exceptions: [] });
  expect(JSON.stringify(shared)).not.toMatch(new RegExp(`bluebird|${random(24)}`));
  expect(shared.remote).toContain('example.org/acme');
});
