import { baseName, plural, relativePath, statusOf } from '@vibe-replay/model';
import type { SessionParts } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useSession } from '../data/context.ts';
import { SideList, SideMenu } from '../shell/side-list.tsx';
import { Counts } from '../text/line-counts.tsx';

interface Props {
  files: SessionParts['files'];
  current: number;
  goTo(file: number): void;
}

const folderOf = (path: string, project: string | null): string =>
  relativePath(path, project).slice(0, -baseName(path).length - 1);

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
        return (
          <span class="file-item" title={relativePath(file.path, project)}>
            <span>{baseName(file.path)}</span>
            <Counts lines={file} />
            <span class="muted">{folderOf(file.path, project)}</span>
            <span class="muted">{statusOf(file)}</span>
          </span>
        );
      }}
    </SideList>
  );
}

/** The list on a phone. A name comes before its folder, since the closed menu shows only its start. */
export function FileMenu({ files: { changed, unapplied }, current, goTo }: Props): JSX.Element {
  const { project } = useSession().entry.header;
  const count = changed.length + Math.sign(unapplied.length);
  return (
    <SideMenu label="File" count={count} current={Math.min(current, count - 1)} onChoose={goTo}>
      {(index) => {
        const path = changed[index]?.path;
        return path ? `${baseName(path)}\u2003${folderOf(path, project)}` : 'Not applied';
      }}
    </SideMenu>
  );
}
