import { fields, parseJson, string } from '@vibe-replay/model';
import { tagText } from '../../kit/tags.ts';

/** How the blocks open that a client adds to the user's side of the conversation. */
const INJECTED_OPENING =
  '<environment_details>|# task_progress|# (?:Todo List|TODO LIST)|\\[TASK RESUMPTION\\]|\\[ERROR\\] You did not use|\\[SYSTEM\\]';

const INJECTED = new RegExp(
  `^\\s*(?:${INJECTED_OPENING}|<(?:explicit_instructions|hook_context|file_content|system-reminder)\\b|Files attached by)`,
);

export const isInjected = (text: string): boolean => INJECTED.test(text);

/** A label and the text, for what a hook or the client told the model. Null for mere context, such as the open files or a standing reminder. */
export function automatedIn(text: string): { label: string; detail: string } | null {
  const hook = /^\s*<hook_context\b[^<>]*>([\s\S]*?)(?:<\/hook_context>\s*)?$/.exec(text)?.[1];
  if (hook !== undefined) return { label: 'Added by a hook', detail: hook.trim() };
  const isNudge = /^\s*\[ERROR\] You did not use/.test(text);
  return isNudge ? { label: 'Added by the client', detail: text.trim() } : null;
}

/** Cline's UI file has each request as one text, which this splits into its blocks again. */
export const blocksOfRequest = (request: string): string[] =>
  request.split(new RegExp(`\\n\\n\\n?(?=${INJECTED_OPENING}|\\[\\w+(?: .{0,999})?\\] Result:)`));

/** The clients' own words that may stand before the user's. */
const WRAPPED =
  /^\s*(?:(?:The user|New (?:instructions|message)|You seem to|\[The user|Command is still running|\[TASK RESUMPTION)[\s\S]*?)?<(task|user_message|feedback|answer)>/;

/** What the user typed, where a client wrapped it in a tag or in a verdict on a call. */
export function typedIn(text: string): string | null {
  const input = /^\s*(?:<mode_notice>[^<]*<\/mode_notice>\s*)?<(user_input|user_command)\b[^<>]*>/.exec(text);
  if (input) {
    const end = text.lastIndexOf(`</${input[1]}>`);
    return text.slice(input[0].length, end < 0 ? undefined : end).trim();
  }
  if (/^\{"status":"(?:denied|approved|guidance)"/.test(text))
    return string(fields(parseJson(text.split('\n', 1)[0] ?? '')).feedback);
  const tag = WRAPPED.exec(text)?.[1];
  return (tag && tagText(text, tag)?.trim()) ?? null;
}

/** Roo Code and Kilo Code name the model in their environment block. */
export const modelIn = (text: string): string | null =>
  /<model>([^<\n]+)<\/model>/.exec(tagText(text, 'environment_details') ?? '')?.[1] ?? null;
