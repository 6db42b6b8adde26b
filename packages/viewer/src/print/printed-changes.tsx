import type { FileChange } from '@vibe-replay/model';
import type { SessionParts } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { FileHeading } from '../changes/file-heading.tsx';
import { HunkView } from '../changes/hunk.tsx';
import { LeftOut } from '../changes/left-out.tsx';

interface Props {
  files: SessionParts['files'];
  /** In the order of `files.changed`. */
  changes: FileChange[];
}

export function PrintedChanges({ files, changes }: Props): JSX.Element | null {
  if (!files.changed.length && !files.unapplied.length) return null;
  return (
    <section aria-label="Changes">
      <h2 class="part-title">Changes</h2>
      {files.changed.map((file, index) => (
        <div key={file.path}>
          <FileHeading file={file} mode="net" setMode={() => {}} />
          {changes[index]?.hunks.map((hunk) => (
            <HunkView hunk={hunk} path={file.path} split={false} />
          ))}
        </div>
      ))}
      <LeftOut {...files} />
    </section>
  );
}
