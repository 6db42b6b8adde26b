import { createHash } from 'node:crypto';

const DIGITS = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();
const ALPHABETS = {
  a: LOWER + UPPER + DIGITS,
  b: `${LOWER}${UPPER}${DIGITS}+/`,
  w: `${LOWER}${UPPER}${DIGITS}_-`,
  l: LOWER + DIGITS,
  u: UPPER + DIGITS,
  h: `${DIGITS}abcdef`,
  d: DIGITS,
};

/** Made at test time, so that nothing in the repository looks like a credential. */
export const random = (length, seed = '', alphabet = ALPHABETS.a) =>
  [...createHash('shake256', { outputLength: length }).update(`${seed}`).digest()]
    .map((byte) => alphabet[byte % alphabet.length])
    .join('');

/** `«a36»` stands for 36 random characters of alphabet `a`. */
const KINDS = {
  Anthropic: 'sk-ant-api03-«w93»AA',
  'OpenAI project': 'sk-proj-«w120»',
  'OpenAI legacy': 'sk-«a48»',
  OpenRouter: 'sk-or-v1-«h64»',
  DeepSeek: 'sk-«h32»',
  Groq: 'gsk_«a52»',
  xAI: 'xai-«a80»',
  Perplexity: 'pplx-«a48»',
  Replicate: 'r8_«a37»',
  'Hugging Face': 'hf_«a34»',
  NVIDIA: 'nvapi-«w64»',
  LangSmith: 'lsv2_pt_«h32»_«h10»',
  Pinecone: 'pcsk_«a6»_«a63»',
  Tavily: 'tvly-«a32»',
  Stripe: 'sk_live_«a24»',
  'Stripe webhook': 'whsec_«a32»',
  Square: 'sq0csp-«w43»',
  Shopify: 'shpat_«h32»',
  'GitHub classic': 'ghp_«a36»',
  'GitHub fine-grained': 'github_pat_«a22»_«a59»',
  GitLab: 'glpat-«w20»',
  'AWS key id': 'AKIA«u16»',
  'AWS secret': 'aws_secret_access_key = «b40»',
  'AWS session': 'AWS_SESSION_TOKEN=«b300»',
  Google: 'AIza«w35»',
  'Google access': 'ya29.«w120»',
  'Google client': 'GOCSPX-«w28»',
  'Google refresh': '1//0«w100»',
  'Azure storage': 'AccountName=shop;AccountKey=«b86»==;EndpointSuffix=core.windows.net',
  'Azure SAS': 'https://a.blob.core.windows.net/c?sv=2024&sig=«a43»%3D',
  'Slack bot': 'xoxb-«d12»-«d13»-«a24»',
  'Slack webhook': 'https://hooks.slack.com/services/T«u8»/B«u8»/«a24»',
  'Discord webhook': 'https://discord.com/api/webhooks/«d18»/«w68»',
  Telegram: 'https://api.telegram.org/bot«d10»:AA«w33»/getMe',
  npm: 'npm_«a36»',
  npmrc: '//registry.example.com/:_authToken=«h8»-«h4»-«h4»-«h4»-«h12»',
  PyPI: 'pypi-AgE«w150»',
  RubyGems: 'rubygems_«h48»',
  Docker: 'dckr_pat_«w27»',
  'Docker config': '{"auths":{"example.com":{"auth":"«a42»=="}}}',
  SendGrid: 'SG.«w22».«w43»',
  Mailgun: 'key-«h32»',
  Brevo: 'xkeysib-«h64»-«a16»',
  Twilio: 'TWILIO_AUTH_TOKEN=«h32»',
  DigitalOcean: 'dop_v1_«h64»',
  Supabase: 'sbp_«h40»',
  Netlify: 'nfp_«a36»',
  Fly: 'FlyV1 fm2_«b150»',
  PlanetScale: 'pscale_pw_«w43»',
  Doppler: 'dp.st.prd.«a43»',
  Pulumi: 'pul-«h40»',
  Terraform: 'abcdEFGH123456.atlasv1.«a67»',
  Vault: 'hvs.«w90»',
  Tailscale: 'tskey-auth-«a12»-«a32»',
  Databricks: 'dapi«h32»',
  Grafana: 'glsa_«a32»_«h8»',
  'New Relic': 'NRAK-«u27»',
  Datadog: 'DD-API-KEY: «h32»',
  Sentry: 'sntryu_«h64»',
  Linear: 'lin_api_«a40»',
  Notion: 'ntn_«a46»',
  Atlassian: 'ATATT«w180»',
  Postman: 'PMAK-«h24»-«h34»',
  age: 'AGE-SECRET-KEY-1«u58»',
  JWT: 'eyJ«w33».eyJ«w80».«w43»',
  PEM: `-----BEGIN RSA ${'PRIVATE'} KEY-----\n«b64»\n«b64»\n«b22»==\n-----END RSA PRIVATE KEY-----`,
  'PEM in JSON': `"private_key": "-----BEGIN ${'PRIVATE'} KEY-----\\n«b64»\\n«b64»\\n-----END PRIVATE KEY-----\\n"`,
  kubeconfig: 'client-key-data: «b200»',
  WireGuard: 'PresharedKey = «b43»=',
  'Postgres URL': 'postgres://app:«a16»@db.example.com/shop',
  'Redis URL': 'redis://:«l20»@cache:6379',
  'MySQL DSN': 'app:«a16»@tcp(db:3306)/shop',
  JDBC: 'jdbc:postgresql://db/shop?user=app&password=«a16»&ssl=true',
  'ADO.NET': 'Server=db;Password=«a16»;Encrypt=true',
  'Git URL': 'https://«h40»@example.com/repo.git',
  'S3 signature': 'https://b.s3.amazonaws.com/f?X-Amz-Signature=«h64»',
  Bearer: 'Authorization: Bearer «w40»',
  Basic: 'Authorization: Basic «a30»==',
  Cookie: 'Cookie: session=«a32»; theme=dark',
  curl: 'curl -u admin:«a14» https://example.com',
  mysql: 'mysql -u root -p«a14» shop',
  'redis-cli': 'redis-cli -h cache -a «a20» ping',
  netrc: 'machine example.com login deploy password «a20»',
  SQL: "CREATE USER app IDENTIFIED BY '«a16»';",
  dotenv: 'DB_PASSWORD=«a18»',
  YAML: 'password: «a18»',
  JSON: '{"client_secret": "«w40»"}',
  XML: '<password>«a18»</password>',
  Django: "SECRET_KEY = '«l50»'",
  Rails: 'secret_key_base: «h128»',
  Laravel: 'APP_KEY=base64:«b43»=',
  prose: 'the password is «a14»',
};

/** One made-up secret of each kind: the text that holds it, and its random parts that are long enough to search for. */
export function madeUpSecrets(seed) {
  return Object.entries(KINDS).map(([kind, form]) => {
    const parts = [];
    const text = form.replace(/«(\w)(\d+)»/g, (_, alphabet, length, index) => {
      const part = random(Number(length), `${seed} ${kind} ${index}`, ALPHABETS[alphabet]);
      if (part.length >= 12) parts.push(part);
      return part;
    });
    return { kind, text, parts };
  });
}

/** The start, middle and end of each part: a secret that is half masked has leaked. */
export const tracesOf = ({ parts }) =>
  parts.flatMap((part) => [part.slice(0, 12), part.slice((part.length - 12) >> 1).slice(0, 12), part.slice(-12)]);
