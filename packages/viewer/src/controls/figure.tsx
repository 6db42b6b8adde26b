import type { JSX } from 'preact';

interface Props {
  label: string;
  value: string | null;
  /** What stands for a null value. */
  unknown?: string;
  notes: (string | false | null | undefined)[];
}

/** One headline number, for a `dl` of class `figures`. */
export const Figure = ({ label, value, unknown = 'not recorded', notes }: Props): JSX.Element => (
  <div>
    <dt>{label}</dt>
    <dd class={value === null ? 'muted' : 'figure'}>{value ?? unknown}</dd>
    {notes.map((note) => note && <dd class="caption">{note}</dd>)}
  </div>
);
