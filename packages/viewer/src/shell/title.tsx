import type { JSX } from 'preact';

/** A longer title would be cut off beside the tabs, so it is set smaller, on two lines. */
const LONG_TITLE = 36;

export const Title = ({ text }: { text: string }): JSX.Element => (
  <h1 class={text.length > LONG_TITLE ? 'long' : ''} title={text}>
    {text}
  </h1>
);
