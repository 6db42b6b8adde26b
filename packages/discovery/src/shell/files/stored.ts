import {
  appliedEdits,
  applySplice,
  type Content,
  Contents,
  callsByTime,
  type FileChange,
  grouped,
  pathKey,
  type Session,
} from '@vibe-replay/model';
import { hunkEdit } from '../../kit/patch.ts';

/** What a stored session still holds of whole files, for one that was stored before shell commands were read. */
export function storedContents({ events, changes }: Session): Contents {
  const contents = new Contents();
  const edits = grouped(callsByTime(events).flatMap(appliedEdits), ({ path }) => pathKey(path));
  for (const { path, versions, trimmed } of changes) {
    let text = '';
    const states = (versions ?? []).map(({ state, splice }): Content => {
      text = applySplice(text, splice);
      return state === 'known' ? text : state === 'absent' ? null : undefined;
    });
    const own = edits.get(pathKey(path)) ?? [];
    own.forEach((edit, index) => {
      const { apply } = hunkEdit(path, trimmed ? [] : edit.hunks).content;
      const fits = own.length === states.length - 1;
      contents.record(
        edit,
        fits ? { before: index ? undefined : states[0], after: states[index + 1], apply } : { apply },
      );
      const doubt = { before: !!versions?.[index]?.inexact, after: !!versions?.[index + 1]?.inexact };
      contents.doubt(edit, () => doubt);
    });
  }
  return contents;
}

/** Changes that were worked out from a stored session are as masked and as trimmed as it is. */
export function withStoredMarks(renewed: FileChange[], { changes, masked: counts }: Session): FileChange[] {
  const stored = new Map(changes.map((change) => [pathKey(change.path), change]));
  return renewed.map((change) => {
    const { masked = false, trimmed = false } = stored.get(pathKey(change.path)) ?? {};
    const texts = [
      ...change.hunks.map(({ diff }) => diff),
      ...(change.versions ?? []).map(({ splice }) => splice.text),
    ];
    // A home folder is masked as `~`, so any such sign may be a mask.
    return { ...change, trimmed, masked: masked || (!!counts && texts.some((text) => /\[masked:|~[\\/]/.test(text))) };
  });
}
