import { basename } from 'node:path';
import {
  at,
  compaction,
  type Fields,
  fields,
  list,
  type Notice,
  notice,
  parseJson,
  requestOf,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { refuseOversized } from '@vibe-replay/platform';
import { copiedEvent, isMarked } from '../../kit/conversation/marks.ts';
import { slashEvent } from '../../kit/events.ts';
import { History } from './history.ts';
import { inheritedTurns, startsTurn } from './inherited.ts';
import { withoutMarkup } from './markup.ts';
import { Prompts } from './prompts.ts';
import type { Position, Reading } from './reading.ts';
import { entriesIn, type Header, headerOf, type Line, toLine } from './records.ts';
import { actionOf } from './tools/actions.ts';
import { Calls } from './tools/calls.ts';
import { type Moment, Requests } from './usage.ts';
import { imageUrlsOf, isMarkedAsTyped, saidIn, saidInEvent, textsOf } from './user-text.ts';

const TURN_ENDS = new Set<unknown>(['task_complete', 'turn_complete', 'turn_aborted', 'thread_rolled_back']);

const joined = (parts: unknown[]): string => parts.flatMap((part) => string(part) || []).join('\n\n');

/** Turns one thread's records into events. Most things are written twice: once for the model and once for the screen. */
export class Thread implements Position {
  line = '';
  project: string | null;
  folder: string | null;
  time: string | null = null;
  private name = '';
  private readonly history = new History(() => ({
    thread: this.header.agent ? this.id : this.origin,
    turn: this.turnId,
  }));
  private readonly prompts: Prompts;
  private readonly calls: Calls;
  private readonly requests: Requests;
  private paginated: boolean;
  /** Whether the records are still the copy of its parent's history that a sub-agent can start with. */
  private inherited = false;
  private model: string | null = null;
  private tier: string | null = null;
  /** The thread that first held the records being read: a legacy fork copies them with their `session_meta`. */
  private origin: string;
  private turnId = '';

  constructor(
    readonly header: Header,
    readonly id: string,
    private readonly reading: Reading,
    private readonly isNested = false,
  ) {
    this.project = header.project;
    this.folder = header.project;
    this.paginated = header.paginated;
    this.origin = id;
    this.prompts = new Prompts(this, this.history, header.agent !== null);
    this.calls = new Calls(this, reading);
    this.requests = new Requests(reading.builder);
  }

  get events(): SessionEvent[] {
    return this.history.events;
  }

  /** Empty where the first request will do. A thread that nobody prompted is named for what started it. */
  get title(): string {
    if (this.name || this.events.some(requestOf)) return this.name;
    const [first] = this.events;
    return this.header.agent?.task ?? (first?.type === 'notice' && first.kind === 'automated' ? first.text : '');
  }

  newId(wanted?: string | null): string {
    return this.reading.uniqueId(`${this.isNested ? `${this.id}:` : ''}${wanted || this.line}`);
  }

  push(event: SessionEvent): void {
    this.history.push(event);
  }

  addImages(urls: string[]): string[] {
    return urls.flatMap((url) =>
      /^https?:/.test(url) ? [] : this.reading.builder.addImage(url.slice(url.indexOf(',') + 1)),
    );
  }

  /** Reads the thread's files, oldest first, leaving each once there is `enough`. */
  read(files: string[], enough: () => boolean = () => false): void {
    const { builder, progress, turns } = this.reading;
    if (this.header.agent && this.header.forkOf && files[0]) {
      if (!this.isNested) for (const turn of inheritedTurns(files[0], this.id)) turns.add(turn);
      this.inherited = turns.size > 0;
    }
    files.forEach((path, index) => {
      if (index) this.history.revertTo(headerOf(path).continuesAt ?? 0);
      if (enough()) return;
      refuseOversized(path);
      for (const entry of entriesIn(path, { onRead: (bytes) => progress.advance(bytes) })) {
        this.line = `${index ? `file${index + 1}-` : ''}line${entry.line}`;
        if (entry.record) this.add(toLine(entry.record));
        else {
          const damage = `Line ${entry.line}${this.isNested || files.length > 1 ? ` of ${basename(path)}` : ''} ${entry.damage}.`;
          builder.warn(damage);
          builder.usageIsPartial ||= entry.lost;
          // The lost line may be the event that would have confirmed a prompt.
          this.prompts.settle(true);
          if (entry.lost && this.events.length) this.notify('gap', damage);
        }
        if (enough()) break;
      }
      this.endTurn();
    });
  }

  private notify(kind: Notice['kind'], text: string, detail = ''): void {
    this.push(notice(this.newId(), this.time, kind, text, detail));
  }

  private write(type: 'reply' | 'thinking', written: string): void {
    const text = type === 'reply' ? withoutMarkup(written) : written;
    this.prompts.settle();
    if (text.trim()) this.push({ type, ...at(this.newId(), this.time), text });
  }

  private add(line: Line): void {
    const { type, payload, time, ordinal } = line;
    this.time = time ?? (type === 'response_item' ? null : this.time);
    this.history.ordinal = ordinal ?? this.history.ordinal;
    if (type === 'turn_context' || startsTurn(line)) this.enterTurn(payload);
    if (payload.type === 'thread_settings_applied') this.tier = string(fields(payload.thread_settings).service_tier);
    else if (type === 'turn_context' && 'service_tier' in payload) this.tier = string(payload.service_tier);
    if (type === 'session_meta') this.origin = string(payload.forked_from_id ?? payload.id) ?? this.origin;
    const ownFrom = this.header.agent?.ownFrom ?? null;
    if (ownFrom !== null && ordinal !== null) this.inherited = ordinal < ownFrom;

    if (payload.type === 'token_count') {
      // A paginated fork can open by repeating its parent's total.
      const isParents = this.header.continuesAt && this.events.every((event) => event.type === 'prompt');
      this.requests.count(payload, this.inherited || isParents ? null : this.moment());
    } else if (this.inherited) return;
    else if (isMarked(payload)) this.addCopied(line);
    else if (type === 'token_usage_record') this.requests.record(payload, this.moment());
    else if (type === 'response_item') this.addResponse(payload);
    else if (type === 'event_msg') this.addEvent(payload.type === 'item_completed' ? fields(payload.item) : payload);
    else if (type === 'compacted') this.addCompaction(string(payload.message) || null);
  }

  private moment(): Moment {
    const { model, tier, time } = this;
    return { turn: `${this.origin}:${this.turnId}`, model, tier, time, event: this.events.at(-1) ?? null };
  }

  private enterTurn({ type, turn_id, model, cwd }: Fields): void {
    const id = string(turn_id);
    if (type !== undefined) {
      this.endTurn();
      this.turnId = '';
      this.prompts.turn = 'started';
    }
    if (id) {
      this.turnId = id;
      this.inherited &&= this.reading.turns.has(id);
      this.reading.turns.add(id);
    }
    this.model = string(model) || this.model;
    if (this.model && !this.inherited) this.reading.builder.models.add(this.model);
    this.folder = string(cwd) || this.folder;
    this.project ??= this.folder;
  }

  private endTurn(): void {
    this.prompts.settle();
    this.requests.endTurn();
    this.prompts.turn = 'closed';
  }

  /** A record that our own writer made. The one for the screen only repeats the one for the model. */
  private addCopied({ type, payload, time }: Line): void {
    if (type === 'event_msg') return;
    const text = string(payload.message) ?? joined(textsOf(payload.content));
    const images = this.addImages(imageUrlsOf(payload.content));
    const isUsers = payload.role === 'user';
    this.push(copiedEvent(payload, { id: this.newId(), time, isUsers, text, images }));
    if (isUsers) this.history.markTurn();
  }

  private addResponse(item: Fields): void {
    const type = string(item.type) ?? '';
    if (type === 'message' && item.role === 'user') {
      const said = saidIn(item);
      if (said.is === 'context') this.project ??= said.project;
      this.folder ??= this.project;
      this.prompts.offer(said, isMarkedAsTyped(item));
      return;
    }
    if (type === 'message' && item.role !== 'assistant') return;
    if (type.endsWith('_call')) this.prompts.settle();
    if (type.endsWith('_output')) this.addOutput(item);
    else if (type === 'agent_message') this.addAgentMessage(item);
    // A search without an id cannot be matched with its item.
    else if (type.endsWith('_call') && (!this.paginated || item.call_id || item.id)) this.calls.start(item);
    else if (this.paginated) return;
    else if (type === 'message') this.write('reply', joined(textsOf(item.content)));
    else if (type === 'reasoning')
      this.write('thinking', joined(textsOf(item.summary)) || joined(textsOf(item.content)));
  }

  private addOutput(item: Fields): void {
    if (this.calls.finish(item)) return;
    const said = saidIn({ content: item.output });
    if (said.is === 'automated') this.prompts.add(said);
    else if (said.is === 'prompt') this.notify('gap', 'The output of a call that was not recorded', said.text);
  }

  private addAgentMessage({ author, content }: Fields): void {
    const text = textsOf(content)
      .join('')
      .replace(/^Message Type: .*?\nPayload:\n/s, '');
    if (!text.trim()) return;
    const label = `Message from ${string(author) ?? 'another agent'}`;
    const role = this.header.agent && !this.events.length ? 'brief' : 'aside';
    this.prompts.add({ is: 'automated', role, label, text: withoutMarkup(text) });
  }

  private addCompaction(summary: string | null): void {
    // A legacy file also has the summary as a reply. The history that is embedded here is not replayed.
    const last = this.events.at(-1);
    const isSummary = !this.paginated && last?.type === 'reply' && withoutMarkup(summary ?? '').endsWith(last.text);
    if (isSummary) this.history.pop();
    this.push(isSummary ? compaction(last.id, last.time, summary) : compaction(this.newId(), this.time, summary));
  }

  private addError(error: Fields): void {
    const message = string(error.message) ?? '';
    const text = string(fields(fields(parseJson(message)).error).message) ?? message;
    const last = this.events.at(-1);
    if (text && !(last?.type === 'notice' && last.text === text)) this.notify('apiError', text);
  }

  /** A legacy event, or the item of a paginated one. */
  private addEvent(event: Fields): void {
    const { type } = event;
    if (type === 'user_message') this.prompts.confirm(saidInEvent(event));
    else if (type === 'UserMessage') {
      this.paginated = true;
      this.prompts.confirm(saidIn(event));
    } else if (this.paginated && (type === 'AgentMessage' || type === 'Plan'))
      this.write('reply', joined(textsOf(event.content ?? event.text)));
    else if (this.paginated && type === 'Reasoning')
      this.write('thinking', joined(list(event.summary_text)) || joined(list(event.raw_content)));
    else if (type === 'entered_review_mode' || type === 'EnteredReviewMode') {
      const text = `/review ${string(event.user_facing_hint) ?? ''}`.trim();
      this.push(slashEvent(this.newId(), this.time, text));
    } else if (type === 'error') this.addError(event);
    else if (type === 'thread_name_updated') this.name = string(event.thread_name) ?? '';
    else if (TURN_ENDS.has(type)) {
      this.endTurn();
      this.addError(fields(event.error));
      if (type === 'thread_rolled_back') this.history.rollBack(event.num_turns);
      else if (type === 'turn_aborted' && (event.reason ?? 'interrupted') === 'interrupted')
        this.notify('interrupt', 'Interrupted by the user');
    } else {
      const action = actionOf(event);
      if (action) this.calls.report(action);
    }
  }
}
