import {
  type FileEdit,
  type JsonObject,
  parseJson,
  plainText,
  type ToolCall,
  type ToolOf,
  wentWrong,
} from '@vibe-replay/model';
import { languageOfPath } from '@vibe-replay/replay-file';
import type { ComponentChildren, JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { Icon } from '../controls/icon.tsx';
import { Sought, useSession } from '../data/context.ts';
import { isNarrow } from '../shell/narrow.ts';
import { diffLines } from '../text/diff-lines.ts';
import { Code, Lines, Output } from '../text/lines.tsx';
import { ExternalLink } from '../text/link.tsx';
import { Markdown } from '../text/markdown.tsx';
import { Path } from '../text/path.tsx';
import { Images } from './images.tsx';
import { hitLines } from './search-hits.ts';

export const Caption = ({ children }: { children: ComponentChildren }): JSX.Element => (
  <p class="caption">{children}</p>
);

function Result({ call }: { call: ToolCall }): JSX.Element | null {
  if (call.output?.trim()) return <Output text={call.output} />;
  if (call.images.length) return null;
  if (call.output === null && call.outputNote) return null;
  return <Caption>{call.output === null ? 'The result was not recorded.' : 'No output.'}</Caption>;
}

/** The tool's own wording adds nothing to a call that worked, so it is shown on failure or when searched for. */
function Reason({ call }: { call: ToolCall }): JSX.Element | null {
  const sought = useContext(Sought);
  return call.output && (wentWrong(call) || sought?.test(call.output)) ? <Output text={call.output} /> : null;
}

function Diff({ edit, named, explained }: { edit: FileEdit; named: boolean; explained: boolean }): JSX.Element {
  const lines = useMemo(() => diffLines(edit.hunks), [edit]);
  return (
    <>
      {named && <Path path={edit.path} />}
      {lines.length > 0 && <Lines lines={lines} language={languageOfPath(edit.path)} />}
      {edit.action === 'write' && <Caption>The whole file as written. What it held before was not recorded.</Caption>}
      {!lines.length && (edit.action === 'delete' || !explained) && (
        <Caption>{edit.action === 'delete' ? 'The file was deleted.' : 'No changed lines were recorded.'}</Caption>
      )}
    </>
  );
}

function Arguments({ input }: { input: JsonObject }): JSX.Element | null {
  const entries = Object.entries(input);
  if (!entries.length) return null;
  return (
    <dl class="arguments">
      {entries.map(([name, value]) => {
        const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
        const isShort = text.length < 200 && !text.includes('\n');
        return (
          <div key={name} class={isShort ? 'short' : ''}>
            <dt>{plainText(name)}</dt>
            <dd>
              {isShort ? (
                <code>{plainText(text)}</code>
              ) : (
                <Code code={text} language={typeof value === 'string' ? null : 'json'} />
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Hits({ call }: { call: ToolOf<'search'> }): JSX.Element {
  const { project } = useSession().entry.header;
  const lines = useMemo(() => hitLines(call.output ?? '', project), [call, project]);
  return lines.length && call.outcome === 'ok' ? <Lines lines={lines} /> : <Result call={call} />;
}

const TODO_LOOKS = {
  done: { icon: 'check', word: 'Done' },
  active: { icon: 'next', word: 'In progress' },
  pending: { icon: 'circle', word: 'To do' },
} as const;

const Todos = ({ call }: { call: ToolOf<'todo'> }): JSX.Element => (
  <ul class="choices">
    {call.todos.map(({ text, status }, index) => (
      <li key={index} class={status}>
        <Icon name={TODO_LOOKS[status].icon} />
        <span>
          <span class="unseen">{TODO_LOOKS[status].word}: </span>
          {plainText(text)}
        </span>
      </li>
    ))}
  </ul>
);

const Questions = ({ call }: { call: ToolOf<'question'> }): JSX.Element => (
  <>
    {call.questions.map(({ text, options, answer }, index) => {
      const isChosen = (label: string): boolean => `, ${answer}, `.includes(`, ${label}, `);
      const typed =
        answer &&
        answer !==
          options
            .map(({ label }) => label)
            .filter(isChosen)
            .join(', ');
      return (
        <div key={index}>
          <Markdown text={text} />
          <ul class="choices">
            {[...options, ...(typed ? [{ label: answer, description: '' }] : [])].map(({ label, description }) => (
              <li key={label} class={isChosen(label) ? 'chosen' : ''}>
                <Icon name={isChosen(label) ? 'check' : 'circle'} />
                <span>
                  {isChosen(label) && <span class="unseen">Chosen: </span>}
                  {plainText(label)} <span class="muted">{plainText(description)}</span>
                </span>
              </li>
            ))}
          </ul>
        </div>
      );
    })}
  </>
);

export const Report = ({ call }: { call: ToolCall }): JSX.Element =>
  call.output && call.outcome === 'ok' ? (
    <>
      <Caption>Report</Caption>
      <Markdown text={call.output} />
    </>
  ) : (
    <Result call={call} />
  );

function details(call: ToolCall, hasSteps: boolean): ComponentChildren[] {
  const reason = <Reason call={call} />;
  const result = <Result call={call} />;
  switch (call.kind) {
    case 'shell': {
      const about = [call.description, call.exitCode && `exit code ${call.exitCode}`].filter(Boolean).join(' · ');
      // A short command is all on the folded line already.
      const long = isNarrow() || call.command.length > 28 || call.command.includes('\n');
      return [
        about && <Caption>{plainText(about)}</Caption>,
        long && <Code code={call.command} language="shellscript" />,
        result,
        ...(call.edits ?? []).map((edit) => edit.knownBy === 'diff' && <Diff edit={edit} explained named />),
      ];
    }
    case 'read':
      if (call.startLine === null || !call.output) return [result];
      return [<Code code={call.output} startLine={call.startLine} language={languageOfPath(call.path)} />];
    case 'edit':
      return [
        reason,
        ...call.edits.map((edit) => <Diff edit={edit} explained={!!call.outputNote} named={call.edits.length > 1} />),
      ];
    case 'search':
      return [<Arguments input={call.input} />, <Hits call={call} />];
    case 'web': {
      const links = call.links.map(({ title, url }, index) => (
        <li key={index}>
          <ExternalLink url={url}>{plainText(title)}</ExternalLink>
        </li>
      ));
      const text = call.output && call.outcome === 'ok' ? <Markdown text={call.output} /> : result;
      return [<Arguments input={call.input} />, links.length > 0 && <ul class="links">{links}</ul>, text];
    }
    case 'agent':
      return [<Caption>Brief</Caption>, <Markdown text={call.brief} />, !hasSteps && <Report call={call} />];
    case 'todo':
      return [<Todos call={call} />, reason];
    case 'plan':
      return [<Markdown text={call.plan} />, reason];
    case 'question':
      return [<Questions call={call} />, reason];
    default: {
      const isJson = /^\s*[[{]/.test(call.output ?? '') && parseJson(call.output) !== undefined;
      return [
        call.name.length > 16 && <Caption>{call.name}</Caption>,
        <Arguments input={call.input} />,
        isJson ? <Code code={call.output ?? ''} language="json" /> : result,
      ];
    }
  }
}

/** An open call. A sub-agent's steps, and the report after them, are rows of their own. */
export const CallBody = ({ call, hasSteps }: { call: ToolCall; hasSteps: boolean }): JSX.Element => (
  <>
    {details(call, hasSteps)}
    <Images ids={call.images} />
    {call.outputNote && <p class="caption stopped">{call.outputNote}</p>}
  </>
);
