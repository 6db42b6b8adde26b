import { type FileSummary, lackedByPatch, MASKED_PATCH, maskedInPatch, plural } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';

/** The patch itself names every file. */
const MASKED_NAMED = 4;
const LACKED_NAMED = 50;

const listed = (paths: string[], most: number): string =>
  paths.slice(0, most).join(', ') +
  (paths.length > most ? ` and ${plural(paths.length - most, 'more file')}, marked below` : '');

interface Props {
  files: FileSummary[];
  project: string | null;
  /** How many files the patch has. */
  patched: number;
}

/** What a reader should know before applying the patch, or why there is none. */
export function PatchNotes({ files, project, patched }: Props): JSX.Element | null {
  const masked = maskedInPatch(files, project);
  const lacked = lackedByPatch(files, project);
  const count = lacked.reduce((sum, { paths }) => sum + paths.length, 0);
  if (!files.length || (patched && !masked.length && !count)) return null;
  return (
    <div class="patch-notes caption">
      {masked.length > 0 && (
        <p class="stopped" role="note">
          <Icon name="warning" /> {MASKED_PATCH} {listed(masked, MASKED_NAMED)}.
        </p>
      )}
      {!patched && !count && <p>There is no patch: every file ended as it began.</p>}
      {count > 0 && (
        <details open={count <= MASKED_NAMED}>
          <summary class={patched ? 'stopped' : ''}>
            {patched
              ? `The patch lacks ${count} of ${plural(count + patched, 'changed file')}`
              : 'There is no patch: no file has an exact diff in the project'}
          </summary>
          {lacked.map(({ reason, paths }) => (
            <p key={reason}>
              <b>{reason}:</b> {listed(paths, LACKED_NAMED)}
            </p>
          ))}
        </details>
      )}
    </div>
  );
}
