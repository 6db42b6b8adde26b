import { signal, useSignal } from '@preact/signals';
import { isInPatch, patchText, plural } from '@vibe-replay/model';
import type { SessionParts } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { Choice } from '../controls/choice.tsx';
import { download } from '../controls/download.tsx';
import { Icon } from '../controls/icon.tsx';
import { toast } from '../controls/toast.tsx';

import { Place, useSession } from '../data/context.ts';
import type { SessionData } from '../data/session-data.ts';
import type { Reader } from '../replay/reader.ts';
import { useCopy } from '../share/copy.ts';
import { useKeys } from '../shell/keys.ts';
import { type Left, scrollToTop, topOf, useLeft } from '../shell/left.ts';
import { isNarrow } from '../shell/narrow.ts';
import { hashOf, reflect, route } from '../shell/route.ts';
import { Counts } from '../text/line-counts.tsx';
import { FileHeading } from './file-heading.tsx';
import { FileList, FileMenu } from './file-list.tsx';
import { HunkView } from './hunk.tsx';
import { LeftOut } from './left-out.tsx';
import { PatchNotes } from './patch-notes.tsx';
import { type ChangeRow, changeRows, type FileMode } from './rows.ts';
import { TimeTravel } from './time-travel.tsx';

const wantsSplit = signal(false);
/** By session and file. It outlives the view, so that following a step and coming back changes nothing. */
const modes = signal(new Map<string, FileMode>());

async function downloadPatch(session: SessionData): Promise<void> {
  const { project } = session.entry.header;
  const changes = await session.loadChanges();
  // Leaving steps out can have emptied it since the button was pressed.
  if (changes.some((change) => isInPatch(change, project))) download('session.patch', patchText(changes, project));
  else toast('There is no patch');
}

const linksIn = (row?: Element | null): HTMLAnchorElement[] => [...(row?.querySelectorAll('a') ?? [])];

function Changes({ files, reader }: { files: SessionParts['files']; reader: Reader }): JSX.Element {
  const session = useSession();
  const { shown } = useCopy();
  const { project } = session.entry.header;
  const patched = files.changed.filter((file) => isInPatch(file, project)).length;
  const { changed: totals } = session.entry.overview;
  const list = useRef<VirtualizerHandle>(null);
  const scroller = useRef<HTMLElement>(null);
  const current = useSignal(0);
  /** The file that was jumped to stays current even where the list cannot scroll it to the top. */
  const jumped = useRef(false);
  /** After Back, the link that led away takes the focus once its row is drawn. */
  const focusDue = useRef<Left['focus']>(undefined);
  const narrow = isNarrow();
  const modeOf = (file: number): FileMode => modes.value.get(`${session.number} ${file}`) ?? 'net';
  const rows = useMemo(() => changeRows(files, modeOf), [files, modes.value]);

  const setCurrent = (file: number): void => {
    current.value = file;
    reflect(hashOf({ view: 'changes', file: files.changed[file]?.path }));
  };
  const goTo = (wanted: number): void => {
    const file = Math.max(0, Math.min(wanted, files.changed.length));
    jumped.current = true;
    setCurrent(file);
    list.current?.scrollToIndex(
      rows.findIndex((row) => row.file === file),
      { align: 'start' },
    );
  };
  const wanted = route.value;
  useLayoutEffect(() => {
    scroller.current?.focus({ preventScroll: true });
    focusDue.current = wanted.left?.focus;
    jumped.current = false;
    if (!scrollToTop(list.current, rows, wanted.left?.top) && wanted.file)
      goTo(files.changed.findIndex(({ path }) => path === wanted.file));
  }, [wanted]);
  useLeft(() => {
    const link = document.activeElement;
    const row = link?.closest<HTMLElement>('.change-row');
    const focus = { key: row?.dataset.key, link: linksIn(row).indexOf(link as HTMLAnchorElement) };
    return { top: topOf(list.current, rows), focus };
  });
  // Rows come and go while the list finds their heights, and the focus would go with its row.
  const focusRow = rows.findIndex(({ key }) => key === wanted.left?.focus?.key);
  const giveFocusBack = (row: HTMLElement | null): void => {
    const due = focusDue.current;
    const link = due?.key === row?.dataset.key && linksIn(row)[due?.link ?? -1];
    if (!link) return;
    focusDue.current = undefined;
    link.focus({ preventScroll: true });
  };
  const move = (by: number) => (): void => goTo(current.value + by);
  useKeys({ j: move(1), k: move(-1), J: move(1), K: move(-1) });
  const byHand = (): void => {
    jumped.current = false;
  };
  // Tab enters at the current file, since the first rendered row may belong to one that has scrolled away.
  const onKeyDown = (event: KeyboardEvent): void => {
    const entering = event.key === 'Tab' && !event.shiftKey && event.target === scroller.current;
    const control =
      entering && scroller.current?.querySelector<HTMLElement>(`[data-file="${current.value}"] :is(a, button:enabled)`);
    if (control) {
      event.preventDefault();
      control.focus();
    } else byHand();
  };

  const content = (row: ChangeRow): JSX.Element | null => {
    const file = files.changed[row.file];
    if (!file) return <LeftOut {...files} />;
    if (row.kind === 'heading') {
      const setMode = (mode: FileMode): void => {
        modes.value = new Map(modes.value).set(`${session.number} ${row.file}`, mode);
      };
      return <FileHeading file={file} mode={modeOf(row.file)} setMode={setMode} />;
    }
    const change = session.changeAt(row.file);
    if (!change) return <div class="hunk loading" />;
    const hunk = row.kind === 'hunk' && change.hunks[row.hunk];
    return hunk ? (
      <HunkView hunk={hunk} path={file.path} split={wantsSplit.value && !narrow} />
    ) : (
      <TimeTravel change={change} reader={reader} />
    );
  };

  return (
    <main class={`changes ${narrow || !files.changed.length ? 'alone' : ''}`} aria-label="Changes">
      {!narrow && files.changed.length > 0 && <FileList files={files} current={current.value} goTo={goTo} />}
      {files.changed.length > 0 && (
        <div class="toolbar">
          {narrow && <FileMenu files={files} current={current.value} goTo={goTo} />}
          <p>
            {plural(totals.files, 'file')} {!narrow && 'changed'} <Counts lines={totals} />
          </p>
          {!narrow && (
            <Choice
              label="Layout"
              options={[
                [false, 'Unified'],
                [true, 'Side by side'],
              ]}
              value={wantsSplit.value}
              onChange={(value) => {
                wantsSplit.value = value;
              }}
            />
          )}
          {patched > 0 && (
            <button
              type="button"
              class="button"
              aria-label="Patch"
              onClick={() => shown.settled.then(() => downloadPatch(session)).catch(session.report)}
            >
              <Icon name="download" /> <span class="wide-only">Patch</span>
            </button>
          )}
        </div>
      )}
      <PatchNotes files={files.changed} project={project} patched={patched} />
      <section
        ref={scroller}
        class="diffs scroller"
        aria-label="Diffs"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        tabIndex={0}
        onWheel={byHand}
        onTouchMove={byHand}
        onPointerDown={byHand}
        onKeyDown={onKeyDown}
      >
        <Virtualizer
          ref={list}
          data={rows}
          bufferSize={600}
          keepMounted={focusRow < 0 ? undefined : [focusRow]}
          onScroll={(offset: number) =>
            jumped.current || setCurrent(rows[list.current?.findItemIndex(offset + 24) ?? 0]?.file ?? 0)
          }
        >
          {(row: ChangeRow) => (
            <div key={row.key} ref={giveFocusBack} class="change-row" data-key={row.key} data-file={row.file}>
              <Place.Provider value={`${session.number} change ${row.key}`}>{content(row)}</Place.Provider>
            </div>
          )}
        </Virtualizer>
      </section>
    </main>
  );
}

export function ChangesView({ reader }: { reader: Reader }): JSX.Element {
  const files = useSession().read('files');
  return files ? <Changes files={files} reader={reader} /> : <main class="changes" />;
}
