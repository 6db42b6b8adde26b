import { formatNumber, plural } from '@vibe-replay/model';
import { Icon } from '@vibe-replay/viewer/controls/icon.tsx';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Choices, FILTERS, type FilterName } from '../api.ts';
import { type Address, address, go } from './address.ts';
import { projectNamer } from './project-names.ts';
import type { Refused } from './server.ts';

export const NO_FILTERS: Address = Object.fromEntries(FILTERS.map((name) => [name, '']));

export const chosenFilters = (): Address =>
  Object.fromEntries(FILTERS.flatMap((name) => (address.value[name] ? [[name, address.value[name]]] : [])));

const TIMES = ['today', 'yesterday', '7d', '30d', 'this week', 'last week', 'this month', 'last month', 'this year'];

type Option = [value: string, text: string];

interface FieldProps {
  name: FilterName;
  label: string;
  /** What an empty field means. */
  any: string;
  /** Makes it a menu. */
  options?: Option[];
  suggestions?: string[];
  error?: Refused;
}

function Field({ name, label, any, options, suggestions = [], error }: FieldProps): JSX.Element {
  const value = address.value[name] ?? '';
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  const fault = error?.field === name && typed.trim() === value && error.message;
  const id = `filter-${name}`;
  const shared = { id, 'aria-invalid': !!fault, 'aria-describedby': fault ? `${id}-fault` : undefined };
  const apply = (text: string): void => void (text.trim() !== value && go({ [name]: text.trim() }));
  // Half a word is no fault yet, so typing applies only what is sure to be whole.
  const type = (text: string): void => {
    setTyped(text);
    if (!text || suggestions.includes(text)) apply(text);
  };
  return (
    <div class={`filter ${value ? 'set' : ''}`}>
      <label for={id}>{label}</label>
      {options ? (
        <select {...shared} value={value} onChange={(event) => apply(event.currentTarget.value)}>
          <option value="">{any}</option>
          {value && !options.some(([known]) => known === value) && <option value={value}>{value}</option>}
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          class="field"
          list={`${id}-list`}
          placeholder={any}
          autocomplete="off"
          spellcheck={false}
          value={typed}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && apply(typed)}
          onBlur={() => apply(typed)}
        />
      )}
      <datalist id={`${id}-list`}>
        {suggestions.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      {fault && (
        <p id={`${id}-fault`} class="failed" role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}

/** Beside the view, or on a phone behind a button. */
export function FilterPanel({ choices, error }: { choices?: Choices; error?: Refused }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => void (error?.field && setOpen(true)), [error]);
  const { projects = [], sources = [], topics = [], notices = [] } = choices ?? {};
  const nameOf = projectNamer(projects.map(({ path }) => path));
  const count = Object.keys(chosenFilters()).length;
  const projectOptions = projects
    .map(({ path, sessions }): Option => [path, `${nameOf(path)} (${formatNumber(sessions)})`])
    .sort((a, b) => a[1].localeCompare(b[1]));
  const sourceOptions = sources.map(({ name, assistant }): Option => [name, assistant]);
  const topicOptions = topics.toSorted().map((topic): Option => [topic, topic]);
  return (
    <aside class={`filter-panel ${isOpen ? 'open' : ''}`} aria-label="Filters">
      <div class="filter-title">
        <h2 class="wide-only">Filters</h2>
        <button type="button" class="narrow-only" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? 'down' : 'next'} /> Filters {count > 0 && <span class="badge">{count}</span>}
        </button>
        {count > 0 && (
          <button type="button" class="text-button" onClick={() => go(NO_FILTERS)}>
            Clear all
          </button>
        )}
      </div>
      <div class="filter-fields">
        <Field name="project" label="Project" any="All projects" options={projectOptions} error={error} />
        <Field name="source" label="Assistant" any="All assistants" options={sourceOptions} error={error} />
        <Field name="since" label="Since" any="7d, last week, a date" suggestions={TIMES} error={error} />
        <Field name="until" label="Until" any="Now" suggestions={TIMES} error={error} />
        <Field name="topic" label="Topic" any="All topics" options={topicOptions} error={error} />
        <Field name="file" label="File" any="cart.js, src/*.ts" error={error} />
        {notices.length > 0 && (
          <details class="notices">
            <summary class="stopped">{plural(notices.length, 'warning')}</summary>
            {notices.map((notice) => (
              <p key={notice}>{notice}</p>
            ))}
          </details>
        )}
      </div>
    </aside>
  );
}
