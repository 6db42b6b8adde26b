import { baseName, grouped } from '@vibe-replay/model';

/** Names each project by its folder, with as many of the folders above it as tell it from the others. */
export function projectNamer(paths: string[]): (path: string) => string {
  const namesakes = grouped(paths, baseName);
  const endOf = (path: string, count: number): string => path.split(/[\\/]/).filter(Boolean).slice(-count).join('/');
  return (path) => {
    const others = namesakes.get(baseName(path))?.filter((other) => other !== path) ?? [];
    for (let count = 1; count <= 4; count++)
      if (others.every((other) => endOf(other, count) !== endOf(path, count))) return endOf(path, count) || path;
    return path;
  };
}
