import { useComputed } from '@preact/signals';
import { plainText, plural } from '@vibe-replay/model';
import { untracedIn } from '@vibe-replay/model/review';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { SideList, SideMenu } from '../../shell/side-list.tsx';
import { Counts } from '../../text/line-counts.tsx';
import { useReview } from '../review-data.ts';
import type { DiffReader } from './diff-reader.ts';
import { treeOf } from './tree.ts';

const STATUS_WORDS = { added: '', modified: '', deleted: 'deleted', renamed: 'renamed' };

export function FileTree({ reader }: { reader: DiffReader }): JSX.Element {
  const { entry, sessions } = useReview();
  const { files } = entry;
  const tree = useMemo(() => treeOf(files.map(({ path }) => plainText(path))), [files]);
  const current = useComputed(() => reader.here.file).value;
  return (
    <SideList
      label="Files"
      heading={plural(files.length, 'file')}
      count={files.length}
      current={current}
      onChoose={(file) => reader.goToFile(file)}
    >
      {(index) => {
        const [file, branch] = [files[index], tree[index]];
        if (!file || !branch) return null;
        const unknown = sessions.length && untracedIn(file.traced);
        const remark = `${plural(unknown, 'line')} from no known session`;
        return (
          <span>
            {branch.folders.map(({ name, depth }) => (
              <span key={depth} class="tree-row muted" style={{ '--depth': depth }} title={name}>
                <span>{name}</span>
              </span>
            ))}
            <span class="tree-row leaf" style={{ '--depth': branch.depth }} title={plainText(file.path)}>
              <span>{branch.name}</span>
              {unknown > 0 && <span class="mark unknown" role="img" aria-label={remark} title={remark} data-sign="?" />}
              <span class="muted">{STATUS_WORDS[file.status] || (file.binary && 'binary')}</span>
              <Counts lines={file} />
            </span>
          </span>
        );
      }}
    </SideList>
  );
}

/** Names the file being read, and stands in for the tree where that has no room. */
export function FileMenu({ reader }: { reader: DiffReader }): JSX.Element {
  const { files } = useReview().entry;
  const current = useComputed(() => reader.here.file).value;
  return (
    <SideMenu label="File" count={files.length} current={current} onChoose={(index) => reader.goToFile(index)}>
      {(index) => plainText(files[index]?.path ?? '')}
    </SideMenu>
  );
}
