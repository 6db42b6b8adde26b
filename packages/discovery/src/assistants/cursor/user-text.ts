import { isoTime } from '@vibe-replay/model';
import { openingTag, tagText, withoutOuterTags } from '../../kit/tags.ts';

export interface UserText {
  text: string;
  /** Cursor writes some turns itself. */
  injected: boolean;
  time: string | null;
  imagePaths: string[];
}

const CONTEXT_TAGS = new Set([
  'additional_data',
  'agent_skills',
  'agent_transcripts',
  'attached_files',
  'external_links',
  'git_status',
  'image_files',
  'open_and_recently_viewed_files',
  'project_layout',
  'rules',
  'system_reminder',
  'timestamp',
  'user_info',
]);

/** How the messages open with which Cursor wakes the agent. */
const WAKE_UPS = [
  'Briefly inform the user about the task result',
  'The above subagent result is already visible',
  'Perform any necessary follow-up actions in response to',
  'Your previous response was interrupted. Continue from where you left off.',
];

/** A plan's Build button sends this, under the plan's name. */
const BUILD_BUTTON = /^\s*(?:.+\n\n)?Implement the plan as specified, it is attached for your reference\./;

const withoutTagLines = (text: string): string => text.replace(/^<\/?[\w-]+>$\n?/gm, '').trim();

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';

/** "Monday, Aug 24, 2026, 3:01 PM (UTC-5)". `Date` would ignore the offset. */
export function parseTimestamp(text: string): string | null {
  const match =
    /([A-Z][a-z]{2})\w* (\d+), (\d{4}),? (\d+):(\d\d)(?::\d\d)?\s?([AP]M)? \(UTC(?:([+-])(\d+)(?::(\d\d))?)?\)/.exec(
      text,
    );
  if (!match) return null;
  const [, month = '', day, year, hour, minute, half, sign, offsetHours = 0, offsetMinutes = 0] = match;
  const hours = half ? (Number(hour) % 12) + (half === 'PM' ? 12 : 0) : Number(hour);
  const offset = (sign === '-' ? -1 : 1) * (Number(offsetHours) * 60 + Number(offsetMinutes));
  if (!MONTHS.includes(month)) return null;
  return isoTime(Date.UTC(Number(year), MONTHS.indexOf(month) / 3, Number(day), hours, Number(minute) - offset));
}

/** What was typed, without the context that Cursor wraps around it. Tags inside the query are the user's own. */
export function userTextOf(raw: string): UserText {
  const query = tagText(raw, 'user_query');
  const context = query === null ? raw : raw.slice(0, raw.indexOf('<user_query>'));
  const notification = tagText(context, 'system_notification');
  // A typed query opens on a line of its own.
  const isNotification = notification !== null && !query?.startsWith('\n');
  const isContext = query === null && CONTEXT_TAGS.has(openingTag(raw)) && /<\/[\w-]+>\s*$/.test(raw.slice(-80));
  const said = query ?? (isNotification || isContext ? '' : withoutOuterTags(raw, CONTEXT_TAGS));
  return {
    text: (isNotification ? `${withoutTagLines(notification)}\n\n${said}` : said).trim(),
    injected: isNotification || BUILD_BUTTON.test(said) || WAKE_UPS.some((opening) => said.startsWith(opening)),
    time: parseTimestamp(tagText(context, 'timestamp') ?? ''),
    imagePaths: [...(tagText(context, 'image_files') ?? '').matchAll(/^\s*\d+\. (.+)$/gm)].map(([, path = '']) =>
      path.trim(),
    ),
  };
}
