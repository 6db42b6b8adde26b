import { batch, computed, signal } from '@preact/signals';
import { literalPattern } from '@vibe-replay/model';
import { partName } from '@vibe-replay/replay-file';
import { callsTo } from '../data/worker-calls.ts';
import type { Reader } from '../replay/reader.ts';
import { endKey } from '../replay/rows.ts';
import type { Copy } from '../share/copy.ts';
import { hashOf, leaveWayBack, navigate, route } from '../shell/route.ts';
import type { Hit, SearchRequest } from './search.worker.ts';
import workerCode from './search.worker.ts?gzipped-worker';

const searchChunk = callsTo<SearchRequest, Hit[]>(workerCode);

/** Searches the data, not the page, a chunk at a time, so that the first hits come at once. */
export class Search {
  readonly query = signal('');
  readonly hits = signal<Hit[]>([]);
  readonly searching = signal(false);
  /** A new object at every visit, so that going to the same hit again scrolls to it again. */
  readonly visit = signal<{ index: number; key: string; hit: Hit } | null>(null);
  /** Set by the list: whether the visited row shows no match, as when that is in a link's address or a cut-off line. */
  readonly isOutOfSight = signal(false);
  readonly pattern = computed(() => (this.query.value ? literalPattern(this.query.value) : null));
  /** Set by the list: scrolls to the next match in the same step, if one is out of sight. */
  withinStep: (by: 1 | -1) => boolean = () => false;
  /** Returns to where the reader was before typing took them to a match. */
  wayBack?: () => void;
  /** The move to the current hit. */
  private moved: unknown;
  private run = 0;
  /** The folds that were opened only to show the current hit. */
  private opened: string[] = [];

  constructor(
    readonly reader: Reader,
    private readonly copy: Copy,
  ) {}

  async start(query: string, goesToFirst = true): Promise<void> {
    const run = ++this.run;
    batch(() => {
      this.query.value = query;
      this.hits.value = [];
      this.visit.value = null;
      this.searching.value = query !== '';
    });
    const { entry, number, replay, report } = this.reader.session;
    const comments: SearchRequest['comments'] = {};
    for (const { step, author, text } of query ? this.copy.comments.of(number) : [])
      comments[step] = [comments[step], ...[author, text].map((each) => this.copy.mask.value(each))].join('\n');
    try {
      await this.reader.ready;
      for (let chunk = 0; query && chunk < entry.chunks.length; chunk++) {
        const name = partName.of(number, 'events', chunk);
        const hits = await searchChunk({ query, name, comments, chunk: await replay.part(name) });
        if (run !== this.run) return;
        if (hits.length) this.hits.value = this.hits.value.concat(hits);
        if (!goesToFirst || this.visit.value || !hits.length) continue;
        if (!this.wayBack || !this.hasStayed()) this.wayBack = leaveWayBack();
        this.show(0);
      }
    } catch (error) {
      report(error);
    }
    if (run === this.run) this.searching.value = false;
  }

  /** Searches, and visits this step and not the first. A text that the step does not show, as when it is masked, is dropped. */
  async showIn(step: string, query: string): Promise<void> {
    const searching = this.start(query, false);
    const { run } = this;
    await searching;
    if (run !== this.run || this.visit.value) return;
    const index = this.hits.value.findIndex((hit) => hit.step === step);
    if (index < 0) this.close();
    else this.show(index);
  }

  /** Searches a session that has changed again, leaving the reader where they are. */
  refresh(): void {
    this.start(this.query.value, false);
  }

  /** Goes to a hit by the reader's choice, which makes it their place. */
  goTo(index: number): void {
    this.wayBack = undefined;
    if (route.value.view !== 'replay') leaveWayBack();
    this.show(index);
  }

  private show(index: number): void {
    const hit = this.hits.value.at(index % this.hits.value.length);
    if (!hit) return;
    const key = hit.isReport && this.reader.index.value.folds[hit.step] ? endKey(hit.step) : hit.step;
    batch(() => {
      if (route.value.view !== 'replay') navigate(hashOf({ view: 'replay' }), 'replaceState');
      this.reader.setOpen(this.opened, false);
      this.opened = this.reader.reveal(hit.step, key);
      this.moved = this.reader.scrollRequest.value;
      this.visit.value = { index: this.hits.value.indexOf(hit), key, hit };
      this.isOutOfSight.value = false;
    });
  }

  move(by: 1 | -1): void {
    if (!this.withinStep(by)) this.goTo((this.visit.value?.index ?? -1) + by);
  }

  /** Whether the reader is still where the last hit took them. */
  private hasStayed(): boolean {
    const { scrollRequest, following } = this.reader;
    return route.value.view === 'replay' && scrollRequest.value === this.moved && following.value;
  }

  /** What the last hit opened stays open. With no hit, what matched on the way was only part of a word. */
  close(): void {
    if (!this.hits.value.length && this.hasStayed()) this.wayBack?.();
    this.opened = [];
    this.wayBack = undefined;
    this.start('');
  }
}
