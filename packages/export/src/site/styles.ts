import { COLOURS } from '../svg/style.ts';

const colours = Object.entries(COLOURS).map(([name, [light, dark]]) => `--${name}: light-dark(${light}, ${dark});`);

/** The type is the viewer's, from its theme.css. */
export const STYLES = `
:root { color-scheme: light dark; ${colours.join(' ')} }
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body {
  background: var(--page); color: var(--text); -webkit-text-size-adjust: 100%;
  font: 15px/24px system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
}
main { max-width: 960px; margin: auto; padding: 24px 16px 64px; }
header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 12px; padding-bottom: 16px; }
h1 { font-size: 20px; font-weight: 600; }
header p { flex: 1; color: var(--muted); }
input {
  width: 320px; height: 36px; padding: 0 12px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--panel); color: inherit; font: inherit;
}
::placeholder { color: var(--muted); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
ul { padding: 0; list-style: none; }
li {
  display: grid; grid-template-columns: minmax(0, 1fr) fit-content(45%); gap: 0 24px; align-items: baseline;
  padding: 12px 0; border-top: 1px solid var(--line); overflow-wrap: anywhere;
}
a { color: var(--link); font-weight: 600; text-decoration: none; text-underline-offset: 2px; }
a:hover { text-decoration: underline; }
li p { color: var(--muted); font-size: 13px; line-height: 20px; }
li > :nth-child(even) { text-align: right; }
.passed { color: var(--passed); }
.stopped { color: var(--stopped); }
.failed { color: var(--failed); }
@media (max-width: 640px) {
  input { width: 100%; font-size: 16px; }
  li { display: block; }
  li > :nth-child(even) { text-align: left; }
}
`;
