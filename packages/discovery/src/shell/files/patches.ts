import { countLines } from '@vibe-replay/model';
import { deletion, hunkEdit, patchEdits, type RecordedEdit, unifiedHunks, wholeFileEdit } from '../../kit/patch.ts';
import { valuesOf } from '../arguments.ts';
import { literal, type Program } from '../parse/program.ts';
import type { Operation } from './operation.ts';

function unifiedEdits(patch: string, strip: number): RecordedEdit[] {
  return patch.split(/^(?=diff --git |--- .*\n\+\+\+ )/m).flatMap((section) => {
    const [, old, next] = /^--- ([^\t\n"]+)(?:[\t"].*)?\n\+\+\+ ([^\t\n"]+)/.exec(section) ?? [];
    if (!old || !next) return [];
    const path = (next === '/dev/null' ? old : next).split('/').slice(strip).join('/');
    if (next === '/dev/null') return [deletion(path)];
    const hunks = unifiedHunks(section);
    const endsOpen = section.includes('\n\\');
    if (old === '/dev/null' && !countLines(hunks).removed) {
      const text = hunks.map(({ diff }) => diff.replace(/(?<=^|\n)\+/g, '')).join('\n');
      return [wholeFileEdit(path, null, endsOpen ? text : `${text}\n`)];
    }
    // A hunk applies wherever its text fits, so its numbers may be wrong.
    const recorded = hunkEdit(
      path,
      hunks.map(({ diff }) => ({ oldStart: null, newStart: null, diff })),
    );
    return [endsOpen ? { ...recorded, content: {} } : recorded];
  });
}

/** The edits of `apply_patch`, `git apply` or `patch`, where the line holds the patch. */
export function patchOperations(program: Program): Operation[] {
  const { name, stdin } = program;
  const values = valuesOf(program).slice(name === 'git' ? 1 : 0);
  const strip = values.map((value) => /^-p(\d)$/.exec(value)?.[1]).find(Boolean) ?? (name === 'git' ? '1' : null);
  const isPlain = values.every((value) =>
    /^(?:-|-p\d|-[vsN3]|--(?:3way|index|recount|verbose|whitespace=.*|ignore-.*|unidiff-zero))$/.test(value),
  );
  let edits: RecordedEdit[] = [];
  if (name.startsWith('apply')) edits = patchEdits(stdin ?? (program.args[0]?.literal ? program.args[0].value : ''));
  else if (isPlain && strip) edits = unifiedEdits(stdin ?? '', Number(strip));
  return edits.map((recorded) => ({ type: 'patch', target: literal(recorded.edit.path), recorded }));
}
