import { folderFromEnv, type Host, pathsOf, settingsRoot, statOf } from '@vibe-replay/platform';

const EDITORS = [
  'Code',
  'Code - Insiders',
  'Code - Exploration',
  'Code - OSS',
  'VSCodium',
  'Cursor',
  'Windsurf',
  'Devin',
  'Antigravity',
  'Antigravity IDE',
  'Kiro',
  'Trae',
];
const SERVERS = [
  '.vscode-server',
  '.vscode-server-insiders',
  '.cursor-server',
  '.windsurf-server',
  '.devin-server',
  '.antigravity-server',
  '.antigravity-ide-server',
  '.kiro-server',
];

/** The `User` folders of VS Code and the editors built on it, where extensions keep their data. */
export function editorUserFolders(host: Host): string[] {
  const { join } = pathsOf(host);
  const portable = folderFromEnv(host, 'VSCODE_PORTABLE');
  // A root can be a folder that was given to an editor as `--user-data-dir`.
  const inRoot = join(host.home, 'User');
  return [
    ...(statOf(join(inRoot, 'globalStorage')) ? [inRoot] : []),
    ...(portable ? [join(portable, 'user-data', 'User')] : []),
    ...EDITORS.map((editor) => join(settingsRoot(host), editor, 'User')),
    ...SERVERS.map((server) => join(host.home, server, 'data', 'User')),
  ];
}

/** Of the many editors' folders, only VS Code's own is worth reporting as absent. */
export const isUsualEditorFolder = (root: string): boolean =>
  !/[\\/]User[\\/]/.test(root) || /[\\/]Code[\\/]User[\\/]/.test(root);
