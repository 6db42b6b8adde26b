import { baseName } from '@vibe-replay/model';

/** Only those whose usual extension is not their name. The viewer's grammars will not do: one covers several languages. */
const EXTENSIONS = {
  javascript: 'js jsx mjs cjs',
  typescript: 'ts tsx mts cts',
  python: 'py pyi ipynb',
  ruby: 'rb',
  rust: 'rs',
  kotlin: 'kt kts',
  elixir: 'ex exs heex',
  c: 'h',
  'c++': 'cc cpp cxx hpp',
  'c#': 'cs',
  shell: 'sh bash zsh',
  markdown: 'md mdx mdc',
  yaml: 'yml',
  text: 'txt',
};

const LANGUAGE_OF = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, all]) => all.split(' ').map((extension) => [extension, language])),
);

export function languageOf(path: string): string | null {
  const extension = /.\.([a-z]\w{0,9})$/.exec(baseName(path).toLowerCase())?.[1];
  return extension ? (LANGUAGE_OF.get(extension) ?? extension) : null;
}
