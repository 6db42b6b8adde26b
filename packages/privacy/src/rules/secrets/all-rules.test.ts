import { call, reply, sessionOf, shell } from '@vibe-replay/model/testing';
import { describe, expect, test } from 'vitest';
import { redact, secretsOf } from '../../redact/redact.ts';
import { random } from '../../testing.ts';
import { NO_OWN_RULES } from '../own/own-rules.ts';

const MASK = '[masked:secret]';
const maskedEvents = (...events) => redact([sessionOf(events)])[0].events;
const masked = (text) => maskedEvents(reply(text))[0].text;
/** One form a line. `⏎` is a line break, `⇥` a tab and `´` a backtick. */
const lines = ({ raw }) =>
  raw[0]
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('⇥', '\t').replaceAll('´', '`').replaceAll('＄', '$'));

/** `§` stands for the secret. */
const FORMS = {
  'in separate fields': lines`
- name: DB_PASSWORD⏎  value: §
- value: "§"⏎  name: DB_PASSWORD
- key: API_TOKEN⏎  scope: RUN_TIME⏎  type: SECRET⏎  value: §
{"name": "DB_PASSWORD", "value": "§"}
{⏎  "Name": "/prod/db/password",⏎  "Type": "SecureString",⏎  "Value": "§",⏎  "Version": 3⏎}
{"value":"§","key":"CLIENT_SECRET"}
ParameterKey=DBPassword,ParameterValue=§ ParameterKey=Size,ParameterValue=3
variable "db_password" {⏎  type    = string⏎  default = "§"⏎}
"db_password": {⏎  "sensitive": true,⏎  "value": "§"⏎}
DB_PASSWORD:⏎  value: §
set {⏎  name  = "auth.rootPassword"⏎  value = "§"⏎}
<key>Password</key>⏎<string>§</string>
<property name="db.password" value="§"/>
<name>db.password</name>⏎<value>§</value>
<entry key="smtp.password">§</entry>
<input type="password" name="password" value="§">
<wsse:Password Type="text">§</wsse:Password>
password: |⏎  §⏎port: 5
kind: Secret⏎metadata:⏎  name: db⏎stringData:⏎  username: app⏎  dsn: §
data:⏎  licence: §⏎kind: Secret`,
  'in a table': lines`
| DB_PASSWORD | § |
│ API_KEY │ § │
Key         Value⏎---         -----⏎password    §⏎username    app
=== shop Config Vars⏎DB_PASSWORD:     §⏎PORT:            80
 id | name | password⏎----+------+---------⏎  1 | ann  | §⏎  2 | bob  | §⏎(2 rows)
| User | Password | Role |⏎|---|---|---|⏎| ann | ´§´ | admin |
name,password,role⏎ann,§,admin⏎bob,§,user
NAME     API KEY      CREATED⏎ci       §   3 days ago
user⇥password⏎ann⇥§
User name,Access key ID,Secret access key⏎ann,none,§
PARAMETERS⇥/prod/db/password⇥SecureString⇥§⇥1
db.internal:5432:shop:app:§
machine example.com⏎  login ann⏎  password §
requirepass §
.example.com⇥TRUE⇥/⇥TRUE⇥0⇥sessionid⇥§`,
  'in code': lines`
dataSource.setPassword("§");
requests.get(url, auth=("ann", "§"))
server.login("ann", "§")
DriverManager.getConnection(url, "app", "§")
os.getenv("JWT_SECRET", "§")
const key = process.env.API_KEY ?? '§';
password: ＄{DB_PASSWORD:-§}
spring.datasource.password=＄{DB_PASS:§}
storePassword "§"
password = §
DB_PASSWORD ?= §
'password' => '§',
jwt.sign({ id }, '§')
ALTER USER app WITH PASSWORD '§';
alter user app identified with mysql_native_password by '§';
INSERT INTO users (name, password, role) VALUES ('ann', '§', 'x'), ('bob', '§', 'y');
await page.fill('#password', '§');
await page.getByLabel('Password').fill('§');
await page.getByRole('textbox', { name: 'Password' }).fill('§');
await page.locator('input[type="password"]').fill('§');
cy.get('[data-cy=password]').type('§')
driver.find_element(By.ID, "password").send_keys("§")
fill_in "Password", with: "§"
- textbox "Password" [active] [ref=e9]: §
headers = {"X-Api-Key": "§"}
req.Header.Set("X-Auth-Token", "§")
Set-Cookie: sid=§; Path=/; HttpOnly
requests.get(url, cookies={"sessionid": "§"})
addCookies([{ name: 'session', value: '§', domain: 'localhost' }])
{"headers":[["Authorization","Token §"]]}`,
  'on a command line': lines`
mysql -h mysql -u root -p'§' shop
docker exec db mysqldump -uroot -p§ shop
mysql \⏎  -u root \⏎  -p§ \⏎  shop
ssh box "mongosh -u app -p § shop"
sshpass -p '§' ssh -p 2222 box
redis-cli -h cache AUTH §
redis-cli config set requirepass §
sqlcmd -S db -U sa -P "§"
curl -su ann:§ https://example.com
curl -uann:§ https://example.com
curl -X POST \⏎  --user "ann:§" \⏎  https://example.com
curl -b 'session=§' https://example.com
wget --http-password § https://example.com
smbclient //box/share -U ann%§
ldapsearch -x -D cn=admin -w §
openssl pkcs12 -export -passout pass:§ -out a.p12
keytool -list -storepass § -keystore a.jks
gpg --batch --passphrase § -c a.txt
7z a -p§ a.7z src
unzip -P § a.zip
az login --service-principal -u app -p § --tenant t
az keyvault secret set --vault-name v --name db --value §
aws configure set aws_secret_access_key §
aws ssm put-parameter --name /db --type SecureString --value §
aws secretsmanager create-secret --name db --secret-string §
gh secret set DEPLOY --body "§"
helm install db chart --set auth.password=§,replicas=2
kubectl create secret generic db --from-literal=password=§
htpasswd -bc .htpasswd ann §
htpasswd -nbB ann §
rabbitmqctl add_user app §
dotnet user-secrets set "Db:Password" "§"
npm config set //registry.example.com/:_authToken §
echo '§' | docker login -u ann --password-stdin
echo § | sudo -S apt update
echo "ann:§" | sudo chpasswd
printf '%s' '§' | gcloud secrets create db --data-file=-
sudo -S ls <<< '§'
ConvertTo-SecureString "§" -AsPlainText -Force
Connect-Thing -Password '§'
subprocess.run(["mysql", "-u", user, "-p§"])
spawn('redis-cli', ['-a', '§', 'ping'])
"args": [⏎  "--api-key",⏎  "§"⏎]
args:⏎  - --password⏎  - §⏎  - --verbose`,
  'in a sentence': lines`
The password for the staging database is §.
my password's §, go on
log in with user ann and password §
I changed the admin password to "§"
use § as the password
user admin, pass §
Temporary password generated for root: §
Log in as admin / § and look
Das Passwort ist §
la contraseña es §
le mot de passe est §
密码是§，请登录
pw: §`,
  escaped: lines`
{"body":"{\"env\":[{\"name\":\"DB_PASSWORD\",\"value\":\"§\"}]}"}
{"yaml":"env:\n- name: DB_PASSWORD\n  value: §\n"}
next=postgres%3A%2F%2Fapp%3A§%40db%2Fshop
q=%7B%22password%22%3A%22§%22%7D
url=https:\/\/ann:§@localhost\/x
a\u0026password\u003d§\u0026b=1
{&quot;password&quot;:&quot;§&quot;}`,
};

describe.each(Object.entries(FORMS))('a secret %s', (_, forms) => {
  test.each(forms)('is masked in %j', (form) => {
    for (const secret of [`k${random(18, form)}7`, 'Winter2031x'])
      expect(masked(form.replaceAll('§', secret))).toBe(form.replaceAll('§', MASK));
  });

  test.each([(n) => `    ${n}→`, (n) => `${n}\t`, (n) => `app/a.yml:${n}:`, () => '+'])(
    'is masked behind line prefix %#',
    (prefix) => {
      const prefixed = (form) =>
        form
          .split('\n')
          .map((line, index) => prefix(index + 9) + line)
          .join('\n');
      expect(
        forms.map(prefixed).filter((form) => masked(form.replaceAll('§', 'Winter2031x')).includes('Winter')),
      ).toEqual([]);
    },
  );

  test('is masked to its end, however long', () => {
    const secret = `k${random(5000)}7`;
    expect(forms.filter((form) => masked(form.replaceAll('§', secret)).includes(secret.slice(-12)))).toEqual([]);
  });
});

test.each(lines`
  The script saves the database password to 1Password.
{"pressure_pass":"complete","first_pass":"review","pass":"12/12"}
const TYPE_ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token"
CACHE_KEY = "user:profile:v2"; SORT_KEY="created_at_2"
'password' => 'required|min:8|confirmed',
password: { type: String, required: true, minlength: 8 }
secretName: db-credentials⏎existingSecret: "postgres-auth"⏎secret: "tls-cert"
- name: DB_PASSWORD⏎  valueFrom:⏎    secretKeyRef:⏎      name: db⏎      key: password⏎- name: PORT⏎  value: "54321"
- name: HOST⏎  value: db01⏎- name: DB_PASSWORD⏎  valueFrom: {}
{"nextPageToken":"CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA","max_tokens":4096,"input_tokens":"12345678"}
{ token: "T_IDENTIFIER", eos_token: "<|endoftext|>" }
"password": "auth.password.label", "forgotPassword": "Forgot it?"
ACCESS_TOKEN_KEY = "access_token"
| password | varchar(255) | not null |⏎| token | text | null |
| DB_PASSWORD | The password of the database | yes |
NAME        TYPE     DATA   AGE⏎db-secret   Opaque   2      3d
Password    string⏎Token       *oauth2.Token⏎Secret      []byte
for (const field of ["username", "password", "address1"]) check(field);
type={shown ? "text" : "password"} autoComplete="new-password"
console.log("password: " + hidden + " end");
The password is required. The password is hashed with argon2id, and the token is base64url.
If the password is correct, go on. The password must be 8-64 characters.
mysql -u root -p shop; mkdir -p build2; ssh -p 2222 box; docker run -p 80:80 mysql
psql -h db -p 5432 -U app -W; curl -u "$USER:$PASS" x; unzip -p a.zip b1.txt
echo "$TOKEN" | docker login --password-stdin; gh secret set DEPLOY_KEY < key.pem
Use the --password flag to give it, or --token TOKEN
gcloud secrets versions access latest --secret db-password-v2
password: ＄{{ secrets.DB_PASSWORD }}⏎token: !vault ref
**Checking DB_PASSWORD removal**⏎: "＄{DB_PASSWORD:?must be set}"⏎password = form.password1
NAMESPACE   SECRET          TYPE⏎shop        shop-tls-v2     Opaque
run --token JSON.stringify(options)
| GET | token | ´?date=2031-07-21´ |
run --stdin <<EOF⏎select1⏎EOF
Cookie: theme=dark; lang=en-GB
DB_PASSWORD=⏎PORT=8080⏎SMTP_SECRET=⏎S3_REGION=eu-west-1
const FORGOT_PASSWORD = 'account/FORGOT_PASSWORD';
    pub password: SecretString,⏎    pub name: String,
PASSWORD_MIN_LENGTH=12 TOKEN_TTL=3600 API_KEY_HEADER=X-Api-Key
credentials: 'include', auth: 'oauth2', secret_arn = "arn:aws:secretsmanager:eu-west-1:1:secret:db-a1B2c3"
kind: ConfigMap⏎data:⏎  mode: fast1⏎---⏎kind: Secret⏎metadata:⏎  name: a
aGVsbG8gd29ybGQsIG5vdGhpbmcgdG8gc2VlIGhlcmU=`)('leaves %j alone', (text) => {
  expect(masked(text)).toBe(text);
});

test('a password that a sentence announces is masked on its own line', () => {
  expect(masked('Sign in with this password the first time:\n\n7c1f09b2d4e85a36\n')).not.toContain('7c1f');
});

test('a variable in an array of arguments hides no command after it, and can end the text', () => {
  expect(masked('run(["sudo", a, "mysql -pWinter2031x"])')).not.toContain('Winter');
  expect(masked('run(["git", a,')).toBe('run(["git", a,');
});

test('a password in a here-document is masked', () => {
  expect(masked('docker login --password-stdin <<EOF\nWinter2031x\nEOF')).not.toContain('Winter');
});

describe('a long hexadecimal value', () => {
  const hex = (length, seed = 'hex') => random(length, seed, '0123456789abcdef');

  test.each(lines`
weather:⏎  key: "§"
key: §
{"key":"§","city":"Oslo"}
const key = '§';
export KEY=§
forecast --key § --days 3
maps.key=§
new Client({ stripeKey: "§" })
GET /v1/forecast?key=§&q=Oslo`)('is masked as the key in %j', (form) => {
    for (let seed = 0; seed < 40; seed++)
      expect(masked(form.replace('§', hex(seed % 2 ? 32 : 64, seed)))).toBe(form.replace('§', MASK));
  });

  test.each(lines`
cacheKey: "§"
- uses: actions/cache@v4⏎  with:⏎    key: §
{"key":"§","value":3}
key = "§"  # md5 of the file
{ Bucket: "photos", Key: "§" }
<li key="§">
publicKey: "§"
idempotency_key=§
monkey: §
key: §.png
key: 00000000000000000000000000000000`)('is left in %j', (form) => {
    const text = form.replace('§', hex(32));
    expect(masked(text)).toBe(text);
  });

  test('as long as a commit id is a key only beside a service', () => {
    expect(masked(`key: ${hex(40)}`)).toContain(hex(40));
    expect(masked(`wandb.login(key="${hex(40)}")`)).not.toContain(hex(40));
  });
});

test.each([0, 30])('a known secret, beside %i others, is masked after characters of any width', (others) => {
  const tokens = Array.from({ length: others }, (_, seed) => `PASSWORD=${random(20, seed)}`);
  const leads = ['', 'é', '→', '😀'].flatMap((wide) => ['', ' ', '  '].map((spaces) => wide + spaces));
  const [, ...later] = maskedEvents(
    reply(`DB_PASSWORD=x7#é9q ${tokens.join(' ')}`),
    ...leads.map((lead) => reply(`${lead}x7#é9q`)),
  );
  expect(later.map(({ text }) => text)).toEqual(leads.map((lead) => lead + MASK));
});

describe('base64', () => {
  test('is masked if it decodes to a secret', () => {
    for (const plain of ['postgres://app:Winter2031x@db/shop', `ghp_${random(36)}`, btoa('{"password":"Winter2031x"}')])
      expect(masked(`echo ${btoa(plain)} | base64 -d`)).toBe(`echo ${MASK} | base64 -d`);
  });

  test('does not hide a known secret, wherever in it that starts', () => {
    for (const user of ['a', 'ab', 'abc']) {
      const [, { text }] = maskedEvents(reply('DB_PASSWORD=Winter2031x'), reply(btoa(`${user}:Winter2031x`)));
      expect(text).toMatch(/^.{2,6}\[masked:secret\].{0,3}$/);
    }
  });

  test('gives away the password that it holds', () => {
    const events = maskedEvents(reply(`Authorization: Basic ${btoa('ann:Winter2031x')}`), reply('try Winter2031x'));
    expect(events[1].text).toBe(`try ${MASK}`);
  });
});

describe('a call', () => {
  test.each([
    { element: 'Password textbox', ref: 'e4', text: 'swordfish' },
    { value: 'swordfish', selector: 'input[type="password"]' },
    { fields: [{ name: 'Password', type: 'textbox', ref: 'e4', value: 'swordfish' }] },
    { env: [{ name: 'DB_PASSWORD', value: 'swordfish' }] },
    { command: ['mysql', '-u', 'root', '-pswordfish'] },
    { command: 'redis-cli', args: ['-a', 'swordfish'] },
    { headers: [['X-Api-Key', 'swordfish81']] },
    { headers: { Authorization: 'Bearer swordfish81' } },
    { headers: { Cookie: 'sid=swordfish81' } },
    { cookies: [{ name: 'session', value: 'swordfish81' }] },
    { id: { source: { password: ['swordfish'] } } },
  ])('has the secret masked in the arguments %j', (input) => {
    const [event, later] = maskedEvents(call('mcp', { input }), reply('a swordfish'));
    expect(JSON.stringify(event)).not.toContain('swordfish');
    expect(later.text).toBe('a swordfish');
  });

  const key = random(32, 'key', '0123456789abcdef');
  const hunks = [{ oldStart: 0, newStart: 1, diff: `+${key}` }];

  test.each([
    call('read', { path: '/app/config/master.key', startLine: 1, output: `     1→${key}` }),
    call('read', { path: '/run/secrets/db', startLine: 1, output: key }),
    call('edit', { edits: [{ path: 'deploy/api_token.txt', action: 'create', hunks }] }),
    shell('cd app && cat ~/.vault-token', `${key}\n`),
    shell(`echo ${key} > .jwt-secret`, ''),
    shell('gh auth token', key),
    shell('printenv DEPLOY_TOKEN', key),
  ])('that reads or writes a key gives it away %#', (event) => {
    expect(JSON.stringify(maskedEvents(event, reply(`it is ${key}`)))).not.toContain(key);
  });

  test('that prints a hash keeps it', () => {
    const events = [shell('git rev-parse HEAD', key), shell('cat token.go', key), shell('echo $PWD', key)];
    expect(maskedEvents(...events)).toEqual(sessionOf(events).events);
  });
});

test('only what is no word, identifier or public constant is spread', () => {
  const values = ['warehouse', 'my_own_value', 'OrderService', 'sha256', 'Winter2031x', 'correct-horse-battery-staple'];
  const session = sessionOf(values.map((value) => reply(`DB_PASSWORD=${value}`)));
  expect(secretsOf(session, NO_OWN_RULES)).toEqual(['Winter2031x', 'correct-horse-battery-staple']);
});
