import type { FileSummary } from '@vibe-replay/model';
import { statusOf } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Choice } from '../controls/choice.tsx';
import { Icon } from '../controls/icon.tsx';
import { useSession } from '../data/context.ts';
import { StepLink } from '../shell/step-link.tsx';
import { Counts } from '../text/line-counts.tsx';
import { Path } from '../text/path.tsx';
import { cautionsOf } from './file-status.ts';
import type { FileMode } from './rows.ts';

export function FileHeading({
  file,
  mode,
  setMode,
}: {
  file: FileSummary;
  mode: FileMode;
  setMode(mode: FileMode): void;
}): JSX.Element {
  const { project } = useSession().entry.header;
  const cautions = cautionsOf(file, project);
  const open = mode !== 'folded';
  const modes: [FileMode, string][] = [
    ['net', file.basis === 'net' ? 'Net' : 'All edits'],
    ['steps', 'By step'],
  ];
  return (
    <div class="file-heading">
      <div>
        <h2>
          <button type="button" aria-expanded={open} onClick={() => setMode(open ? 'folded' : 'net')}>
            <Icon name={open ? 'down' : 'next'} />
            <Path path={file.path} />
            <Counts lines={file} />
            <span class="caption">{statusOf(file)}</span>
          </button>
        </h2>
        {open && <Choice label={`Show ${file.path} as`} options={modes} value={mode} onChange={setMode} />}
      </div>
      {open && file.removedAt && (
        <p class="caption stopped">
          <Icon name="warning" /> A shell command removed this file, at <StepLink step={file.removedAt} />.
        </p>
      )}
      {open && file.unknownAfter && (
        <p class="caption stopped">
          <Icon name="warning" /> A shell command {file.unconfirmed ? 'may have changed' : 'changed'} this file, at{' '}
          <StepLink step={file.unknownAfter} />. Its content after that is not known.
        </p>
      )}
      {mode === 'net' && cautions.length > 0 && <p class="caption">{cautions.join(' ')}</p>}
      {mode === 'net' && file.hunks === 0 && !file.trimmed && !file.removedAt && !file.unknownAfter && (
        <p class="caption">No changed lines {file.basis === 'net' ? 'remain' : 'were recorded'}.</p>
      )}
    </div>
  );
}
