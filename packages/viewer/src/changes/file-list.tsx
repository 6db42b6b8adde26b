import { baseName, plural, relativePath, statusOf } from '@vibe-replay/model';
import type { SessionParts } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useSession } from '../data/context.ts';
import { SideList } from '../shell/side-list.tsx';
import { Counts } from '../text/line-counts.tsx';

interface Props {
  files: SessionParts['files'];
  current: number;
  goTo(file: number): void;
}

export function FileList({ files: { changed, unapplied }, current, goTo }: Props): JSX.Element {
  const { project } = useSession().entry.header;
  return (
    <SideList label="Files" count={changed.length + Math.sign(unapplied.length)} current={current} onChoose={goTo}>
      {(index) => {
        const file = changed[index];
        if (!file) {
          return (
            <span>
              Not applied <span class="clamped muted">{plural(unapplied.length, 'edit')}</span>
            </span>
          );
        }
        const name = baseName(file.path);
        const folder = relativePath(file.path, project).slice(0, -name.length - 1);
        return (
          <span class="file-item" title={relativePath(file.path, project)}>
            <span>{name}</span>
            <Counts lines={file} />
            <span class="muted">{folder}</span>
            <span class="muted">{statusOf(file)}</span>
          </span>
        );
      }}
    </SideList>
  );
}
