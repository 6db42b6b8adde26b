import { eachMatch, type Finding, looksRandom, matchAt, secretAt, startsWord } from '../finding.ts';

/** Tokens that their issuer marks with a prefix: the rule's name, the prefix, and what must follow it. */
const TOKENS: [rule: string, prefix: string, body: string][] = [
  ['Anthropic key', 'sk-ant-', '[\\w-]{16,}'],
  ['OpenAI key', 'sk-(?:proj|svcacct|admin|or)-', '[\\w-]{16,}'],
  ['API key', 'sk-', '[\\w-]{20,}'],
  ['Stripe key', '[sr]k_(?:live|test)_|whsec_', '[A-Za-z0-9]{16,}'],
  ['GitHub token', 'gh[pousr]_|github_pat_', '\\w{20,}'],
  ['GitLab token', 'gl(?:pat|rt|dt|ptt|cbt)-', '[\\w-]{20,}(?:\\.\\w+){0,2}'],
  ['AWS key id', 'A[KS]IA', '[A-Z0-9]{16}\\b'],
  ['Google key', 'AIza', '[\\w-]{30,}'],
  ['Google OAuth token', 'ya29\\.|GOCSPX-|1//0', '[\\w-]{20,}(?:\\.[\\w-]+)*'],
  ['Slack token', 'xox[abceprs]-|xapp-', '[A-Za-z0-9-]{16,}'],
  ['Webhook', 'hooks\\.slack\\.com/services/|discord\\.com/api/webhooks/', '[\\w/-]{20,}'],
  ['npm token', 'npm_', '[A-Za-z0-9]{30,}'],
  ['PyPI token', 'pypi-AgE', '[\\w-]{30,}'],
  ['Hugging Face token', 'hf_', '[A-Za-z0-9]{30,}'],
  ['SendGrid key', 'SG\\.', '[\\w-]{16,32}\\.[\\w-]{16,}'],
  ['Model provider key', 'gsk_|xai-|pplx-|r8_|tvly-(?:dev-|prod-)?', '[A-Za-z0-9]{30,}'],
  ['Model provider key', 'nvapi-|lsv2_(?:pt|sk)_|pcsk_', '[\\w-]{40,}'],
  ['Mailgun key', 'key-', '[a-f0-9]{32}\\b'],
  ['New Relic key', 'NRAK-', '[A-Z0-9]{27}'],
  ['Fly.io token', 'fm[12][ar]?_', '[\\w+/=-]{60,}'],
  ['Cloud token', 'do[opr]_v1_|shp(?:at|ss|ca)_|sbp_|nfp_|lin_api_|ntn_|dapi|rubygems_|pul-', '[A-Za-z0-9]{30,}'],
  ['Service token', 'dckr_pat_|sb_secret_|sntry[su]_|hvs\\.|tskey-|glsa_|ATATT|PMAK-|figd_', '[\\w=-]{20,}'],
  [
    'Service token',
    'sq0(?:csp|atp)-|xkeysib-|pscale_(?:pw|tkn)_|dp\\.(?:st\\.\\w{1,30}|st|pt|ct|sa)\\.',
    '[\\w-]{22,}',
  ],
  [
    'Service token',
    'ATBB|ATCTT|AKCp|CCIPAT_|bkua_|glc_|sk\\.eyJ|ops_eyJ|hvb\\.|EAAA|pat-(?:na|eu)1-|rnd_|napi_',
    '(?=[\\w.+/=-]{0,40}\\d)[\\w.+/=-]{28,}',
  ],
  ['Service token', 'secret_', '[A-Za-z0-9]{43}\\b'],
  ['age key', 'AGE-SECRET-KEY-1', '[A-Z0-9]{50,}'],
  ['JWT', 'eyJ', '(?<![\\w-]{12})[\\w-]{8,}\\.[\\w-]{8,}(?:\\.[\\w-]*){1,3}'],
];

const ANY_PREFIX = new RegExp(TOKENS.map(([, prefix]) => prefix).join('|'), 'g');
const PATTERNS = TOKENS.map(([rule, prefix, body]) => ({ rule, pattern: new RegExp(`(?:${prefix})(${body})`, 'y') }));

/** No token is shorter. Spelled out, not counted with braces, which lets the engine skip ahead. */
const LONG_WORD = new RegExp(`${'[!-~]'.repeat(20)}+`, 'g');

export function findTokens(text: string, found: Finding[]): void {
  eachMatch(text, LONG_WORD, ({ 0: word, index }) => findInWord(text, word, index, found));
}

function findInWord(text: string, word: string, offset: number, found: Finding[]): void {
  eachMatch(word, ANY_PREFIX, (prefix) => {
    const index = offset + prefix.index;
    if (!startsWord(text, index)) return;
    for (const { rule, pattern } of PATTERNS) {
      const match = matchAt(text, index, pattern);
      if (!match) continue;
      const body = match[1] ?? '';
      // Class names and slugs start with `sk-` too.
      const isName = rule === 'API key' && !/[A-Za-z0-9]{20}/.test(body) && (!looksRandom(body) || !/[A-Z]/.test(body));
      const token = match[0].replace(/\.$/, '');
      if (!isName) found.push(secretAt(index, token.length, rule));
      return prefix.index + token.length;
    }
  });
}
