import { folderFromEnv, type Host, pathsOf, settingsRoot } from '@vibe-replay/platform';

const EDITORS = ['Code', 'Code - Insiders', 'Code - Exploration', 'VSCodium', 'Cursor', 'Windsurf'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders', '.cursor-server'];

/** The `User` folders of VS Code and the editors built on it, where extensions keep their data. */
export function editorUserFolders(host: Host): string[] {
  const { join } = pathsOf(host);
  const portable = folderFromEnv(host, 'VSCODE_PORTABLE');
  return [
    ...(portable ? [join(portable, 'user-data', 'User')] : []),
    ...EDITORS.map((editor) => join(settingsRoot(host), editor, 'User')),
    ...SERVERS.map((server) => join(host.home, server, 'data', 'User')),
  ];
}

/** Of the many editors' folders, only VS Code's own is worth reporting as absent. */
export const isUsualEditorFolder = (root: string): boolean =>
  !/[\\/]User[\\/]/.test(root) || /[\\/]Code[\\/]User[\\/]/.test(root);
