import {
  type Fields,
  fields,
  notice,
  records,
  type SessionBuilder,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { promptEvent, slashEvent } from '../../kit/events.ts';

const COMMAND_PARTS = new Set<unknown>(['slash', 'subcommand', 'prompt']);
const ATTACHMENTS = new Set<unknown>(['file', 'directory', 'symbol', 'paste']);

/** A picture's bytes are saved as base64, as a Buffer, or as an object with a key for each. */
function imageData(value: unknown): string {
  const { $base64, data } = fields(value);
  const bytes = Array.isArray(data) ? data : Object.values(fields(value));
  return string($base64 ?? value) ?? Buffer.from(bytes.filter((byte) => typeof byte === 'number')).toString('base64');
}

/** What opened a turn. */
export function openingEvents(
  request: Fields,
  id: string,
  time: string | null,
  builder: SessionBuilder,
): SessionEvent[] {
  const message = fields(request.message);
  // For a press of a button, such as Try Again, the editor makes up a message around the button's label.
  const button = string(request.confirmation);
  const text = string(message.text) ?? string(request.message);
  if (button) return [notice(id, time, 'automated', `The user pressed ${button}`, text ?? '')];
  if (text === null) return [];
  if (request.isSystemInitiated === true)
    return [notice(id, time, 'automated', string(request.systemInitiatedLabel) || 'Message from the editor', text)];

  const variables = records(fields(request.variableData).variables);
  const images = variables
    .filter(({ kind, isImage }) => kind === 'image' || isImage === true)
    .flatMap(({ value }) => builder.addImage(imageData(value)));
  // One with a range is named in the text, and an implicit one is whatever happened to be open.
  const attached = variables
    .filter((each) => ATTACHMENTS.has(each.kind) && !each.range && !string(each.id)?.startsWith('vscode.implicit'))
    .flatMap(({ name }) => string(name) ?? []);
  const isCommand = text.startsWith('/') && records(message.parts).some(({ kind }) => COMMAND_PARTS.has(kind));
  return [
    isCommand ? slashEvent(id, time, text, images) : promptEvent(id, time, text, images),
    ...(attached.length ? [notice(`${id}:attached`, time, 'info', `Attached ${attached.join(', ')}`)] : []),
  ];
}
