/** `vague` names are as often a lexer's token, a map's key or a test's verdict as a credential. */
export type NameKind = 'password' | 'secret' | 'pin' | 'phrase' | 'vague';

export const FOREIGN_PASSWORD =
  'passwort|kennwort|mot de passe|contraseña|contrasena|senha|wachtwoord|hasło|lösenord|salasana|şifre|пароль|パスワード|密码|密碼|비밀번호';

/** Any word that has to do with credentials. */
export const CREDENTIAL_WORD = /pass|pwd|secret|token|key|cred|auth|hash/i;

/** `dbPassword`, `DB_PASSWORD` and `db.password` are all `db password`. */
export const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** What may follow a name and leave it the name of the same thing: `API_KEY_2`, `password_confirmation`. */
const QUALIFIERS = new RegExp(
  `(?: ?\\d+| ${anyOf(`prod production dev development staging stage test live local qa ci old new current primary secondary
  default value val raw plain plaintext text string str hex b64 base64 base data confirm confirmation again repeat v ro rw`)})+$`,
);

/** Flags, pagination cursors, keys of maps, public keys, the special tokens of a model, and references to a secret. */
const HARMLESS = new RegExp(
  [
    `^${anyOf('is has use uses show hide require requires allow enable need needs should can skip no num max min on')} `,
    `\\b${anyOf(`page paging pagination next prev previous continuation continue cursor sync resume delta cancel cancellation
    idempotency request change lock eos bos pad unk sep cls mask stop start end design color injection publickey`)} ?token$`,
    `\\b${anyOf(`cache sort partition primary foreign idempotency object row map public pub publishable site storage translation
    i18n query routing dedupe? lookup group index range s3 host issue project`)} ?key$`,
    '\\bpublic key token$',
    `\\b${anyOf('existing pull tls')} secret$`,
  ].join('|'),
);

const ACCOUNTS =
  anyOf(`db database sql mysql pg postgres mongo redis rabbit rabbitmq mq amqp smtp mail email imap ftp sftp ssh
  ldap bind admin root user login auth proxy vpn wifi store keystore key cert default app api master sudo become account`);
const KEY_USES =
  anyOf(`api access secret private priv auth signing sign encryption encrypt decryption crypto licen[sc]e master
  account client app application service role subscription shared preshared hmac jwt aes admin deploy consumer webhook
  fernet unseal recovery write functions integration`);
const TOKEN_USES = anyOf(
  'api access auth oauth refresh bearer bot private personal secret security vault admin deploy',
);

const KINDS: [NameKind, RegExp][] = [
  ['password', new RegExp(`(?:pass ?word|passwd|pass ?phrase|passcode|pwd|${FOREIGN_PASSWORD})$`)],
  [
    'password',
    new RegExp(`\\b(?:${ACCOUNTS} ?(?:pass|pw)|(?:ssh|require|root)(?:pass|pw)|(?:master|rediscli) ?auth|psk)$`),
  ],
  ['secret', new RegExp(`secret$|${KEY_USES} ?key$|${TOKEN_USES} ?token$|\\bapi keys$|secret id$`)],
  ['pin', /^(?:(?:user|card|sim|admin|login|security|account|atm) )?pin(?: code)?$|\b(?:cvv|cvc|otp)$/],
  ['phrase', /mnemonic$|(?:seed|recovery) phrase$/],
  ['vague', /(?:token|credential|secret)s?$|\b(?:creds|auth|pass|pw|pat|salt|pepper)$/],
];

export const isHarmlessName = (name: string): boolean => HARMLESS.test(wordsOf(name));

function classify(name: string): NameKind | null {
  const whole = wordsOf(name);
  const words = whole.replace(QUALIFIERS, '');
  if (HARMLESS.test(words) || (words.endsWith('id') && !/role|vault|^secret id$/.test(words))) return null;
  if (/^(?:OLD)?PWD$/.test(name)) return 'vague';
  // A test runner's verdict.
  if (name === 'PASS') return null;
  const isConstant = /^[A-Z\d_]+$/.test(name);
  if (isConstant && /. token$/.test(words)) return 'secret';
  const kind = KINDS.find(([, pattern]) => pattern.test(words))?.[0];
  if (words.endsWith('secret id')) return 'vague';
  return kind ?? (isConstant && /. key$/.test(words) ? 'vague' : null);
}

const LONGEST_NAME = 80;
const MOST_REMEMBERED = 5000;
const remembered = new Map<string, NameKind | null>();

/** What a variable, a field, a flag, a column or a label of this name holds. */
export function kindOfName(fullName: string): NameKind | null {
  const name = fullName.slice(-LONGEST_NAME);
  let kind = remembered.get(name);
  if (kind === undefined) {
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    kind = classify(name);
    remembered.set(name, kind);
  }
  return kind;
}
