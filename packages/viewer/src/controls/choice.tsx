import type { JSX } from 'preact';

interface Props<Value> {
  label: string;
  options: [value: Value, label: string][];
  value: Value;
  onChange(value: Value): void;
}

/** A row of buttons of which one is on. */
export const Choice = <Value,>({ label, options, value, onChange }: Props<Value>): JSX.Element => (
  <fieldset class="choice" aria-label={label}>
    {options.map(([option, text]) => (
      <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
        {text}
      </button>
    ))}
  </fieldset>
);
