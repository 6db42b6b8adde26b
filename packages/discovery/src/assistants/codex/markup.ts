/** Codex's apps and models write markup into messages, which the apps act on and do not show. */

import { tagText } from '../../kit/tags.ts';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'" };

/** Only for text that Codex escaped to put it in a tag. */
export const unescaped = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot|apos|#39);/g, (entity, name) => ENTITIES[name] ?? entity);

function attribute(attributes: string, name: string): string {
  const [, quoted, bare] = new RegExp(String.raw`(?:^|\s)${name}=(?:"((?:[^"\\]|\\.)*)"|(\S+))`).exec(attributes) ?? [];
  return quoted?.replace(/\\(["\\n])/g, (_, sign) => (sign === 'n' ? '\n' : sign)) ?? bare ?? '';
}

/** Most directives only tell the app what git did. Some, such as a review's comments, have words for the reader. */
function directiveText(attributes: string): string {
  const [title, file, start, body, summary] = ['title', 'file', 'start', 'body', 'summary'].map((name) =>
    attribute(attributes, name),
  );
  if (!title && !body) return '';
  const heading = [title && `**${title}**`, file && `\`${file}${start ? `:${start}` : ''}\``].filter(Boolean).join(' ');
  return `${heading}\n\n${body || summary}\n`;
}

/** The answer to an automation has its message in an attribute or in an element. */
const heartbeatText = (block: string): string =>
  unescaped(tagText(block, 'message') ?? attribute(block, 'message')).trim();

const MARKUP = new RegExp(
  [
    // Code is matched first, so that markup which it quotes stays.
    /(?<code>^```.*?^```|`[^`\n]+`)/,
    /(?<!\S)::(?:[a-z]+(?:-[a-z]+)+|archive)\{(?<directive>(?:"(?:[^"\\\n]|\\.)*"|[^"{}\n])*)\}/,
    /^(?<heartbeat><heartbeat\s(?:"[^"]*"|[^"<>])*\/>|<heartbeat>.{0,20000}?<\/heartbeat>)/,
    /<oai-mem-citation>\s*<(?:citation_entries|rollout_ids)>.*?(?:<\/oai-mem-citation>|(?!.))/,
    /^<\/?proposed_plan>\n?|^<EXTERNAL SESSION IMPORTED>$/,
    // A web citation, between characters of private use.
    /\ue200cite\ue202[\w\ue202]*\ue201/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gms',
);

/** A reply as Codex shows it. */
export function withoutMarkup(reply: string): string {
  const shown = reply.replace(MARKUP, (_, code?: string, directive?: string, heartbeat?: string) => {
    if (directive) return directiveText(directive);
    return heartbeat ? heartbeatText(heartbeat) : (code ?? '');
  });
  return shown === reply ? reply : shown.trim();
}

/** The app turns a skill, plugin, file or address that the user names into a link. Any other link is the user's own. */
export const withoutMentionLinks = (prompt: string): string =>
  prompt.replace(/```.*?```|`[^`\n]+`|(?<!!)\[([^[\]\n]+)\]\(([^()\n]+)\)/gs, (whole, label?: string, target = '') => {
    if (!label) return whole;
    if (/^[$@]/.test(label) && /SKILL\.md$|^(?:app|plugin):\/\//.test(target)) return label;
    return target === label || target.endsWith(`/${label}`) ? target : whole;
  });
