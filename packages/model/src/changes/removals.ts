import { pathKey } from '../text/paths.ts';
import { escapeRegExp } from '../text/search-text.ts';

function resolve(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of pathKey(/^(?:[/~]|[A-Za-z]:)/.test(path) ? path : `${folder}/${path}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return pathKey(parts.join('/'));
}

const globSource = (glob: string): string => glob.split(/\*+/).slice(0, 5).map(escapeRegExp).join('[^/]*');

/** The commands before any here-document, without those in quotes. */
const simpleCommands = (command: string): string[] =>
  command
    .replace(/<<[\s\S]*/, '')
    .replace(/'[^']*'|"[^"]*"/g, (quoted) => (/\s/.test(quoted) ? '""' : quoted.slice(1, -1)))
    .split(/[&;|\n()]/)
    .map((part) => part.trim());

/** Which of these files a command line removes with `rm` or `git rm`. */
export function removedBy(command: string, paths: string[], project: string): string[] {
  if (!/\brm /.test(command)) return [];
  let folder = project;
  return simpleCommands(command).flatMap((simple) => {
    const [program, ...words] = simple.replace(/^(?:sudo|git) /, '').split(' ');
    if (program === 'cd') folder = resolve(folder, words[0] ?? '~');
    if (program !== 'rm' || words.includes('--cached')) return [];
    const below = words.some((word) => /^-\w*r|^--recursive/i.test(word)) ? '(?:/.*)?' : '';
    return words
      .filter((word) => !/^-|^\d*[<>]/.test(word))
      .flatMap((word) => {
        const exact = new RegExp(`^${globSource(resolve(folder, word))}${below}$`);
        const matches = paths.filter((path) => exact.test(resolve(project, path)));
        if (matches.length || folder !== project) return matches;
        // The shell may still be in a folder that an earlier command entered.
        const named = paths.filter((path) => pathKey(path).endsWith(`/${word.replace(/^\.\//, '')}`));
        return named.length === 1 ? named : [];
      });
  });
}
