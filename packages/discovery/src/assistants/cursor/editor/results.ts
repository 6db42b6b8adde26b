import { type Fields, fields, isFields, linesOf, list, type Outcome, records, string, whole } from '@vibe-replay/model';
import { argument, asText, integer } from '../../../kit/values.ts';
import type { CallResult } from '../tools/calls.ts';
import { kindOf, withoutPrivate, withoutPrivateText } from '../tools/tools.ts';

/** `rawArgs`, `params` and `result` are JSON inside JSON, and not always valid. */
export function innerJson(value: unknown): unknown {
  try {
    return JSON.parse(typeof value === 'string' ? value : JSON.stringify(value), withoutPrivate);
  } catch {
    return undefined;
  }
}

function grepLines(found: Fields): string[] {
  const matches = records(fields(found.content).matches).flatMap(({ file, matches: lines }) =>
    records(lines).map(({ lineNumber, content, isContextLine }) =>
      [file ?? '', lineNumber ?? 0, content ?? ''].map(asText).join(isContextLine ? '-' : ':'),
    ),
  );
  const counts = records(fields(found.count).counts).map(({ file, count }) => `${asText(file)} (${asText(count)})`);
  return [...matches, ...list(fields(found.files).files).map(asText), ...counts];
}

function treeLines(node: Fields, depth = 0): string[] {
  const files = records(node.childrenFiles).map(({ name }) => `${asText(node.absPath)}/${asText(name)}`);
  return depth > 50
    ? []
    : [
        ...records(node.childrenDirs).flatMap((child) => [`${asText(child.absPath)}/`, ...treeLines(child, depth + 1)]),
        ...files,
      ];
}

/** Each search tool's own shape, as `path:line:text` lines or paths. */
function searchResult(result: Fields, additional: Fields): Partial<CallResult> {
  const text = (lines: string[]): Partial<CallResult> => ({ output: lines.join('\n') });
  if (result.success) {
    const { workspaceResults, activeEditorResult } = fields(result.success);
    return text([...Object.values(fields(workspaceResults)), activeEditorResult].map(fields).flatMap(grepLines));
  }
  if (result.codeResults) {
    const blocks = records(result.codeResults).map(({ codeBlock }) => fields(codeBlock));
    const lines = blocks.flatMap(({ relativeWorkspacePath: path, range, contents }) => {
      const start = whole(fields(fields(range).startPosition).line) ?? 1;
      return contents
        ? linesOf(asText(contents)).map((line, index) => `${asText(path)}:${start + index}:${line}`)
        : [asText(path)];
    });
    return { ...text(lines), hits: blocks.length };
  }
  if (result.directories)
    return text(
      records(result.directories).flatMap(({ absPath, files }) =>
        records(files).map(({ relPath }) => `${asText(absPath)}/${asText(relPath)}`),
      ),
    );
  if (result.internal) {
    const found = records(fields(result.internal).results);
    return text(
      found.flatMap(({ resource, results }) =>
        records(results).map(({ match }) => `${asText(resource)}: ${asText(fields(match).previewText ?? '').trim()}`),
      ),
    );
  }
  if (result.files)
    return text(records(result.files).map((file) => `${argument(file, 'name uri')}${file.isDirectory ? '/' : ''}`));
  if (result.directoryTreeRoot) return text(treeLines(fields(result.directoryTreeRoot)));
  if (!additional.isPruned) return {};
  return {
    ...text(
      records(additional.topFiles).map(
        ({ uri, matchCount }) => `${asText(uri)}${matchCount ? ` (${asText(matchCount)})` : ''}`,
      ),
    ),
    hits: whole(additional.totalMatches) ?? whole(additional.totalFiles) ?? 0,
    outputNote: 'Cursor kept only the counts of this search.',
  };
}

function answersOf(result: Fields, args: Fields): string[] {
  return records(args.questions).map(({ id, options }) => {
    const answer = records(result.answers).find(({ questionId }) => questionId === id) ?? {};
    const labels = list(answer.selectedOptionIds).map(
      (chosen) => records(options).find((option) => option.id === chosen)?.label ?? chosen,
    );
    return [...labels, answer.freeformText].filter(Boolean).map(asText).join(', ');
  });
}

/** An MCP result is JSON text once more, around the protocol's own content blocks. */
function mcpResult(result: Fields): Partial<CallResult> {
  const { content, isError } = fields(innerJson(result.result) ?? result);
  const blocks = records(content);
  if (!blocks.length) return typeof result.result === 'string' ? { output: result.result } : {};
  return {
    output: blocks.flatMap((block) => string(block.text) ?? []).join('\n'),
    images: blocks.flatMap((block) => (block.type === 'image' && string(block.data)) || []),
    ...(isError ? { outcome: 'failed' } : {}),
  };
}

function byKind(name: string, result: Fields, args: Fields, additional: Fields): Partial<CallResult> {
  switch (kindOf(name)) {
    case 'shell': {
      // Zero values are left out, so a command that succeeded has no exit code.
      const exitCode = integer(result.exitCodeV2 ?? result.exitCode) || null;
      return {
        output: string(result.output) ?? (Object.keys(result).length ? '' : null),
        exitCode,
        ...(exitCode ? { outcome: 'failed' } : {}),
      };
    }
    case 'read':
      return { output: string(result.contents), isFileText: true };
    case 'edit':
      return {
        output: argument(result, 'resultForModel message'),
        ...(result.applyFailed ? { outcome: 'failed' } : {}),
      };
    case 'search':
      return searchResult(result, additional);
    case 'web': {
      const references = records(result.references);
      const links = references.flatMap(({ title, url }) =>
        string(url) ? [{ title: asText(title || url), url: asText(url) }] : [],
      );
      const chunks = references.flatMap((each) => argument(each, 'chunk text') || []);
      return { links, output: string(result.markdown) ?? (chunks.join('\n\n') || undefined) };
    }
    case 'agent':
      return { output: argument(result, 'result response') };
    case 'question':
      return { answers: answersOf(result, args) };
    case 'mcp':
      return mcpResult(result);
    default:
      return {};
  }
}

function errorText(error: unknown): string | null {
  const parsed = innerJson(error);
  return isFields(parsed)
    ? argument(parsed, 'clientVisibleErrorMessage modelVisibleErrorMessage message')
    : string(error);
}

function outcomeOf(tool: Fields, result: Fields, additional: Fields): Outcome {
  if (tool.userDecision === 'rejected' || result.rejected || tool.status === 'cancelled') return 'rejected';
  if (tool.status === 'error' || additional.status === 'error' || tool.error) return 'failed';
  if (additional.status === 'cancelled' || additional.status === 'rejected') return 'rejected';
  return tool.status === 'completed' || (tool.status !== 'loading' && tool.result) ? 'ok' : 'unknown';
}

/** The result in a bubble's `toolFormerData`, as text. A shape that is not known is shown as its JSON. */
export function editorResult(name: string, tool: Fields, parsed: unknown, args: Fields): CallResult {
  const [result, additional] = [fields(parsed), fields(tool.additionalData)];
  const { outcome: stated, output: known, ...details } = byKind(name, result, args, additional);
  const asIs = isFields(parsed)
    ? Object.keys(parsed).length
      ? JSON.stringify(parsed, null, 2)
      : ''
    : (string(parsed) ?? (typeof tool.result === 'string' ? withoutPrivateText(tool.result) : null));
  const recorded = outcomeOf(tool, result, additional);
  const outcome = recorded === 'rejected' ? recorded : (stated ?? recorded);
  const output = known === undefined || (known === null && !isFields(parsed)) ? asIs : known;
  const error = outcome === 'ok' ? null : errorText(tool.error);
  return {
    ...details,
    outcome,
    output: error && !output?.includes(error) ? [output, error].filter(Boolean).join('\n') : output,
  };
}
