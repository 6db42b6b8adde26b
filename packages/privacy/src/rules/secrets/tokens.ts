import { type Finding, looksRandom, matchAt, secretAt, startsWord } from '../finding.ts';
import type { Rule } from './scan/cues.ts';

/** Tokens that their issuer marks with a prefix: the rule's name, the prefixes, and what must follow one. */
const ISSUERS: [rule: string, prefixes: string, body: string][] = [
  ['Anthropic key', 'sk-ant-', '[\\w-]{16,}'],
  ['OpenAI key', 'sk-proj- sk-svcacct- sk-admin- sk-or-', '[\\w-]{16,}'],
  ['API key', 'sk-', '[\\w-]{20,}'],
  ['Stripe key', 'sk_live_ sk_test_ rk_live_ rk_test_ whsec_', '[A-Za-z0-9]{16,}'],
  ['GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', '\\w{20,}'],
  ['GitLab token', 'glpat- glrt- gldt- glptt- glcbt-', '[\\w-]{20,}(?:\\.\\w+){0,2}'],
  ['AWS key id', 'AKIA ASIA', '[A-Z0-9]{16}\\b'],
  ['Google key', 'AIza', '[\\w-]{30,}'],
  ['Google OAuth token', 'ya29. GOCSPX- 1//0', '[\\w-]{20,}(?:\\.[\\w-]+)*'],
  ['Slack token', 'xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-', '[A-Za-z0-9-]{16,}'],
  ['Webhook', 'hooks.slack.com/services/ discord.com/api/webhooks/', '[\\w/-]{20,}'],
  ['npm token', 'npm_', '[A-Za-z0-9]{30,}'],
  ['PyPI token', 'pypi-AgE', '[\\w-]{30,}'],
  ['Hugging Face token', 'hf_', '[A-Za-z0-9]{30,}'],
  ['SendGrid key', 'SG.', '[\\w-]{16,32}\\.[\\w-]{16,}'],
  ['Model provider key', 'gsk_ xai- pplx- r8_ tvly- tvly-dev- tvly-prod-', '[A-Za-z0-9]{30,}'],
  ['Model provider key', 'nvapi- lsv2_pt_ lsv2_sk_ pcsk_', '[\\w-]{40,}'],
  ['Mailgun key', 'key-', '[a-f0-9]{32}\\b'],
  ['New Relic key', 'NRAK-', '[A-Z0-9]{27}'],
  ['Fly.io token', 'fm1_ fm1a_ fm1r_ fm2_ fm2a_ fm2r_', '[\\w+/=-]{60,}'],
  [
    'Cloud token',
    'doo_v1_ dop_v1_ dor_v1_ shpat_ shpss_ shpca_ sbp_ nfp_ lin_api_ ntn_ dapi rubygems_ pul-',
    '[A-Za-z0-9]{30,}',
  ],
  ['Service token', 'dckr_pat_ sb_secret_ sntrys_ sntryu_ hvs. tskey- glsa_ ATATT PMAK- figd_', '[\\w=-]{20,}'],
  ['Service token', 'sq0csp- sq0atp- xkeysib- pscale_pw_ pscale_tkn_ dp.pt. dp.ct. dp.sa.', '[\\w-]{22,}'],
  ['Service token', 'dp.st.', '(?:\\w{1,30}\\.)?[\\w-]{22,}'],
  [
    'Service token',
    'ATBB ATCTT AKCp CCIPAT_ bkua_ glc_ sk.eyJ ops_eyJ hvb. EAAA pat-na1- pat-eu1- rnd_ napi_',
    '(?=[\\w.+/=-]{0,40}\\d)[\\w.+/=-]{28,}',
  ],
  ['Service token', 'secret_', '[A-Za-z0-9]{43}\\b'],
  ['age key', 'AGE-SECRET-KEY-1', '[A-Z0-9]{50,}'],
  ['JWT', 'eyJ', '(?<![\\w-]{12})[\\w-]{8,}\\.[\\w-]{8,}(?:\\.[\\w-]*){1,3}'],
];

const KINDS = ISSUERS.flatMap(([rule, prefixes, source]) => {
  const pattern = new RegExp(source, 'y');
  return prefixes.split(' ').map((prefix) => ({ rule, prefix, pattern }));
});

/** Gives the end of the token that starts at `index`, if one does. */
function findAt(text: string, index: number, found: Finding[]): number | undefined {
  for (const { rule, prefix, pattern } of KINDS) {
    const body = text.startsWith(prefix, index) && matchAt(text, index + prefix.length, pattern)?.[0];
    if (!body) continue;
    // Class names and slugs start with `sk-` too.
    const isName = rule === 'API key' && !/[A-Za-z0-9]{20}/.test(body) && (!looksRandom(body) || !/[A-Z]/.test(body));
    const length = prefix.length + body.replace(/\.$/, '').length;
    if (!isName) found.push(secretAt(index, length, rule));
    return index + length;
  }
}

export const TOKENS: Rule = {
  cues: KINDS.map(({ prefix }) => prefix),
  find(text, found, places) {
    let end = 0;
    for (const place of places)
      if (place >= end && startsWord(text, place)) end = findAt(text, place, found) ?? place + 1;
  },
};
