import type { FormatName } from '@vibe-replay/export';
import { messageOf } from '@vibe-replay/model';
import { Dialog } from '@vibe-replay/viewer/controls/dialog.tsx';
import { download } from '@vibe-replay/viewer/controls/download.tsx';
import { Icon, IconButton } from '@vibe-replay/viewer/controls/icon.tsx';
import { toast } from '@vibe-replay/viewer/controls/toast.tsx';
import { type Copy, useCopy } from '@vibe-replay/viewer/share/copy.ts';
import { lostComments } from '@vibe-replay/viewer/share/save.ts';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Edits } from '../../api.ts';
import { queryOf } from '../address.ts';
import { request } from '../server.ts';

const FORMATS: [format: FormatName, name: string, purpose: string][] = [
  ['html', 'Replay', 'One offline page, with all four views'],
  ['markdown', 'Markdown', 'The whole conversation as text'],
  ['summary', 'Summary', 'A pull request description'],
  ['json', 'JSON', 'Every event, for a script'],
  ['svg', 'SVG', 'An animated preview, for a README'],
];

const WITHOUT_COMMENTS: FormatName[] = ['summary', 'svg'];

/** Fetched, not linked: some systems store a download's address with the file, and that would hold the token. */
async function save(session: string, format: FormatName, copy: Copy): Promise<string> {
  await copy.comments.addTyped();
  const comments = copy.comments.draftsOf(0);
  const edits: Edits = { ...copy.choicesOf(0), comments, literals: copy.masks.value, omit: copy.omit.value };
  const response = await request('export', queryOf({ session, format }), undefined, edits);
  const name = /filename="(.*)"/.exec(response.headers.get('Content-Disposition') ?? '')?.[1] ?? format;
  download(name, [await response.blob()]);
  if (!copy.comments.hasDrafts()) return name;
  if (WITHOUT_COMMENTS.includes(format)) return `${name}, without comments`;
  const sessions = (await copy.loadResults()).map((result) => result.session);
  return [name, lostComments(copy, sessions)].filter(Boolean).join(', ');
}

function Formats({ session }: { session: string }): JSX.Element {
  const copy = useCopy();
  const [writing, setWriting] = useState<FormatName | null>(null);
  const [fault, setFault] = useState('');
  const choose = async (format: FormatName, dialog: HTMLDialogElement | null): Promise<void> => {
    if (writing) return;
    setWriting(format);
    setFault('');
    try {
      toast(`Saved ${await save(session, format, copy)}`);
      dialog?.close();
    } catch (error) {
      setFault(`Nothing was saved. ${messageOf(error)}`);
    }
    setWriting(null);
  };
  return (
    <div class="formats">
      <p class="caption">
        {copy.isEdited.value
          ? 'With secrets masked, and without what you masked or left out.'
          : 'The whole session, with secrets masked. To mask more or choose steps, use Share.'}
        {copy.comments.hasDrafts() &&
          ' Your comments go with it, except in a summary or an SVG, which cannot hold them.'}
      </p>
      {FORMATS.map(([format, name, purpose]) => (
        <button key={format} type="button" onClick={(event) => choose(format, event.currentTarget.closest('dialog'))}>
          <strong>{name}</strong> <span class="caption">{writing === format ? 'Writing…' : purpose}</span>
          <Icon name="download" />
        </button>
      ))}
      {fault && (
        <p class="failed" role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}

export function ExportMenu({ session }: { session: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon="download" label="Export" onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title="Export" onClose={() => setOpen(false)}>
          <Formats session={session} />
        </Dialog>
      )}
    </>
  );
}
