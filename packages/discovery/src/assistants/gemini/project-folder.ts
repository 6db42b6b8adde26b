import { fields, string } from '@vibe-replay/model';
import { entriesOf, type Host, isFile, pathsOf, readSideJson, readText, sha256, statOf } from '@vibe-replay/platform';
import { copyFile } from '../../kit/conversation/copy-file.ts';
import { homeOf } from './places.ts';

const MARKER = '.project_root';

/**
 * The folder in which the client will look for a project's chats. It goes by `projects.json`, then by each folder's
 * marker, so a marker is enough to claim a new one, and the list is never written.
 */
export function projectFolderOf(cwd: string, host: Host): { path: string; claim(): void } {
  const { basename, join } = pathsOf(host);
  const home = join(homeOf(host), '.gemini');
  const normal = (path: string): string => (host.platform === 'win32' ? path.toLowerCase() : path);
  const project = normal(cwd);
  const listed = fields(readSideJson(join(home, 'projects.json')).projects);
  const ownersOf = (name: string): string[] =>
    [join(home, 'tmp', name, MARKER), join(home, 'history', name, MARKER)]
      .filter(isFile)
      .map((marker) => normal(readText(marker).trim()));
  const isFree = (name: string): boolean => ownersOf(name).every((owner) => owner === project);
  const folder = (name: string): { path: string; claim(): void } => {
    const marker = join(home, 'tmp', name, MARKER);
    const claim = (): void => {
      if (!isFile(marker)) copyFile(marker, [project]).write();
    };
    return { path: join(home, 'tmp', name), claim };
  };

  const own = string(listed[project]);
  if (own && /^[\w-]+$/.test(own) && isFree(own)) return folder(own);
  const names = ['tmp', 'history'].flatMap((each) => entriesOf(join(home, each))).map((path) => basename(path));
  const marked = names.find((name) => ownersOf(name).includes(project));
  if (marked) return folder(marked);
  // The client brings chats over from an older version's folder only while the new one is empty.
  const older = join(home, 'tmp', sha256(cwd));
  if (statOf(older)) return { path: older, claim() {} };
  const stem =
    basename(project)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-|-$/g, '') || 'project';
  for (let number = 0; ; number++) {
    const name = number ? `${stem}-${number}` : stem;
    if (isFree(name) && !Object.values(listed).includes(name)) return folder(name);
  }
}
