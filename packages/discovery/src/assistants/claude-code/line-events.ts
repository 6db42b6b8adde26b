import {
  at,
  type Command,
  type Compaction,
  compaction,
  type Fields,
  fields,
  isoTime,
  notice,
  type SessionBuilder,
  type SessionEvent,
  string,
  whole,
} from '@vibe-replay/model';
import { contentBlocks } from '../../kit/values.ts';
import { blockText, isResult } from './records.ts';
import { type UserText, userTextsOf } from './said/user-text.ts';
import type { Calls } from './tools/calls.ts';
import { type Messages, requestsOf } from './usage.ts';

/** The client writes this itself when a session ends on a user line. */
const PLACEHOLDER_REPLY = 'No response requested.';

/** A step that our own export wrote as text, which nobody typed or replied. */
function carried(label: string, record: Fields, id: string, time: string | null): SessionEvent {
  const texts = contentBlocks(fields(record.message).content).flatMap((block) => blockText(block) ?? []);
  return notice(id, time, 'info', label, texts.join('\n'));
}

/** Turns the lines of one file into events, in file order. */
export class LineEvents {
  /** A command's output and a compaction's summary each follow on a line of their own. */
  private command: Command | null = null;
  private compaction: Compaction | null = null;

  constructor(
    private readonly builder: SessionBuilder,
    private readonly calls: Calls,
    private readonly messages: Messages,
  ) {}

  of(record: Fields, id: string): SessionEvent[] {
    const time = isoTime(record.timestamp);
    if (typeof record.carries === 'string') return [carried(record.carries, record, id, time)];
    if (record.type === 'assistant') return this.assistant(record, id, time);
    const events: SessionEvent[] = [];
    if (record.type === 'user') {
      const results = contentBlocks(fields(record.message).content).filter(isResult);
      const structured = fields(results.length === 1 && record.toolUseResult);
      for (const block of results)
        this.calls.answer({ block, structured, denied: !!record.toolDenialKind, time }, events);
    }
    const said = userTextsOf(record).map((each, index) => this.user(each, index ? `${id}:${index}` : id, time));
    for (const event of record.type === 'system' ? [...said, this.system(record, id, time)] : said)
      if (event) events.push(event);
    if (record.type === 'user')
      this.messages.addUserLine(events.some((each) => each.type === 'prompt' && !each.midTurn));
    return events;
  }

  private assistant(record: Fields, id: string, time: string | null): SessionEvent[] {
    this.command = null;
    this.compaction = null;
    const message = fields(record.message);
    const { firstLine, reports } = this.messages.of(record, id);
    const events: SessionEvent[] = [];
    contentBlocks(message.content).forEach((block, index) => {
      const blockId = index ? `${id}:${index}` : id;
      const type = string(block.type) ?? '';
      const text = string(type === 'thinking' ? block.thinking : block.text) ?? '';
      if (type.endsWith('tool_use')) {
        const call = this.calls.start(block, blockId, firstLine, time);
        if (call) events.push(call);
      } else if (type.endsWith('tool_result'))
        this.calls.answer({ block, structured: {}, denied: false, time }, events);
      else if (type.endsWith('thinking')) {
        if (text.trim()) events.push({ type: 'thinking', ...at(blockId, time), text });
        else this.builder.note('Some thinking was recorded without its text.');
      } else if (record.isApiErrorMessage) events.push(notice(blockId, time, 'apiError', text || 'API error'));
      else if (text.trim() && !(message.model === '<synthetic>' && text === PLACEHOLDER_REPLY)) {
        events.push({ type: 'reply', ...at(blockId, time), text });
      }
    });
    for (const draft of requestsOf(record, time)) reports.push({ draft, event: events[0] ?? null });
    return events;
  }

  private user(said: UserText, id: string, time: string | null): SessionEvent | null {
    const { command, compaction: boundary } = this;
    this.command = null;
    this.compaction = null;
    switch (said.is) {
      case 'prompt': {
        const images = said.images.flatMap((data) => this.builder.addImage(data));
        return { type: 'prompt', ...at(id, time), text: said.text, images, midTurn: said.midTurn };
      }
      case 'command': {
        const images = (said.images ?? []).flatMap((data) => this.builder.addImage(data));
        this.command = { type: 'command', ...at(id, time), kind: said.kind, text: said.text, images, output: null };
        return this.command;
      }
      case 'output':
        if (!command) return said.text.trim() ? notice(id, time, 'info', 'Output of a command', said.text) : null;
        command.output = said.text;
        return null;
      case 'summary': {
        const summary = said.text.replace(/^<system-reminder>\n[\s\S]{0,10000}?\n<\/system-reminder>\n/gm, '');
        if (!boundary) return compaction(id, time, summary);
        boundary.summary = summary;
        return null;
      }
      case 'notification':
        return this.calls.notified(id, time, said.text);
      case 'memory':
        return notice(id, time, 'info', 'Saved to memory', said.text);
      case 'automated': {
        // The user's command stands for the instructions that it expands to.
        const isExpansion = command?.kind === 'slash' && said.mayExpandCommand;
        if (isExpansion) return null;
        return {
          ...notice(id, time, 'automated', said.label, said.text),
          ...(said.unprompted && { unprompted: true }),
        };
      }
      case 'interrupt':
        return notice(id, time, 'interrupt', 'Interrupted by the user');
    }
  }

  private system(record: Fields, id: string, time: string | null): SessionEvent | null {
    if (record.subtype === 'api_error') {
      const error = fields(record.error);
      const reason = string(fields(fields(error.error).error).message) ?? string(error.message);
      const text = ['API error', whole(error.status), reason && `(${reason})`].filter(Boolean).join(' ');
      return notice(id, time, 'apiError', `${text}; retried`);
    }
    if (record.subtype !== 'compact_boundary') return null;
    const { preTokens, postTokens } = fields(record.compactMetadata);
    this.compaction = {
      type: 'compaction',
      ...at(id, time),
      summary: null,
      tokensBefore: whole(preTokens),
      tokensAfter: whole(postTokens),
    };
    return this.compaction;
  }
}
