/** A file in the tree, after the folders that open just above it. */
export interface Branch {
  folders: { name: string; depth: number }[];
  name: string;
  depth: number;
}

/** Lays out sorted paths. A folder that holds nothing but one folder shares its row. */
export function treeOf(paths: string[]): Branch[] {
  const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  const sizes = new Map<string, number>();
  for (const folder of paths.flatMap(foldersOf)) sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  return paths.map((path, index) => {
    const shown = foldersOf(path).filter((folder, depth, all) => sizes.get(folder) !== sizes.get(all[depth + 1] ?? ''));
    const folders = shown.flatMap((folder, depth) =>
      paths[index - 1]?.startsWith(folder) ? [] : { name: folder.slice(shown[depth - 1]?.length), depth },
    );
    return { folders, name: path.slice(shown.at(-1)?.length), depth: shown.length };
  });
}
