import { depthOf, type FileChange, type SessionEvent } from '@vibe-replay/model';
import type { SessionEntry, SessionParts } from '@vibe-replay/replay-file';
import { type JSX, render } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { toast } from '../controls/toast.tsx';
import { Printing, SessionContext } from '../data/context.ts';
import type { EditedReplay } from '../data/edited-replay.ts';
import { Overview } from '../overview/overview.tsx';
import type { Reader } from '../replay/reader.ts';
import { useCopy } from '../share/copy.ts';
import { Header } from '../shell/header.tsx';
import { Step } from '../steps/step.tsx';
import { PrintedChanges } from './printed-changes.tsx';

/** A session of up to this many chunks is made ready beforehand, as the browser's own Print cannot be kept waiting. */
const PRELOADED_CHUNKS = 24;
const OPEN = { open: true, toggle() {} };

interface Contents {
  events: SessionEvent[];
  tests: SessionParts['index']['tests'];
  files: SessionParts['files'];
  changes: FileChange[];
}

function Printout({ contents }: { contents: Contents | null }): JSX.Element {
  return (
    <>
      <Header>{null}</Header>
      <Overview />
      {!contents && (
        <p class="damage">
          This session is too long to be printed from the browser’s menu. Use the Print button, or Ctrl+P.
        </p>
      )}
      {contents && <PrintedChanges files={contents.files} changes={contents.changes} />}
      {contents && <h2 class="part-title">Steps</h2>}
      {contents?.events.map((event) => (
        <article
          key={event.step}
          class={`row row-${event.type} ${depthOf(event.step) ? 'nested' : ''}`}
          style={{ '--depth': Math.min(depthOf(event.step), 4) }}
        >
          <span class="step-number">{event.step}</span>
          <div class="row-content">
            <Step event={event} state={OPEN} tests={contents.tests[event.step]} />
          </div>
        </article>
      ))}
    </>
  );
}

/** The screen holds only some steps, so printing renders all of them, unfolded, into a document of its own. */
class Printer {
  private prepared: { entry: SessionEntry; contents: Contents } | null = null;
  private readonly sheet = Object.assign(document.createElement('div'), { id: 'printout' });

  constructor(
    private readonly reader: Reader,
    private readonly shown: EditedReplay,
  ) {}

  /** Null if the session has grown or been edited since. */
  private get contents(): Contents | null {
    return this.prepared?.entry === this.reader.session.entry ? this.prepared.contents : null;
  }

  async prepare(): Promise<void> {
    await this.shown.settled;
    const { session } = this.reader;
    const { entry } = session;
    if (this.contents) return;
    const chunks: SessionEvent[][] = [];
    for (const chunk of session.entry.chunks.keys()) chunks.push(await session.load('events', chunk));
    await Promise.all(session.entry.images.map(({ id }) => session.loadImage(id)));
    const { tests } = await session.load('index');
    const files = await session.load('files');
    const changes = await session.loadChanges();
    if (entry === session.entry) this.prepared = { entry, contents: { events: chunks.flat(), tests, files, changes } };
  }

  show = (): void => {
    if (this.sheet.isConnected) return;
    document.body.append(this.sheet);
    render(
      <SessionContext.Provider value={this.reader.session}>
        <Printing.Provider value={true}>
          {this.shown.pending.value ? (
            <p>Your changes are still being applied. Print again.</p>
          ) : (
            <Printout contents={this.contents} />
          )}
        </Printing.Provider>
      </SessionContext.Provider>,
      this.sheet,
    );
  };

  hide = (): void => {
    render(null, this.sheet);
    this.sheet.remove();
  };

  print = async (): Promise<void> => {
    if (!this.contents) toast('Preparing the whole session…');
    await this.prepare().then(() => window.print(), this.reader.session.report);
  };
}

export function usePrinting(reader: Reader): () => void {
  const { shown } = useCopy();
  const printer = useMemo(() => new Printer(reader, shown), [reader, shown]);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const media = matchMedia('print');
    // A part that cannot be read is reported by the view that needs it.
    if (reader.session.entry.chunks.length <= PRELOADED_CHUNKS)
      reader.ready.then(() => printer.prepare()).catch(() => {});
    addEventListener('beforeprint', printer.show, { signal });
    addEventListener('afterprint', printer.hide, { signal });
    media.addEventListener('change', () => (media.matches ? printer.show() : printer.hide()), { signal });
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'p' || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
      event.preventDefault();
      printer.print();
    };
    addEventListener('keydown', onKey, { signal });
    return () => listening.abort();
  }, [printer, reader, reader.session.entry]);
  return printer.print;
}
