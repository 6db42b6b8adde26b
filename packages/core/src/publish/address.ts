import { remoteParts } from '@vibe-replay/model';

export const isGitLab = (url: string): boolean => remoteParts(url).host.split('.').includes('gitlab');

/** Where Pages serves a folder of the branch, or null where the remote does not tell. `cname` is that file's text. */
export function pagesAddress(url: string, folder: string[], cname = ''): string | null {
  const { host, path } = remoteParts(url);
  const [owner, ...project] = path;
  if (!owner || !project.length) return null;
  const address = (domain: string, parts: string[]): string =>
    `https://${[domain, ...parts.map(encodeURIComponent)].join('/')}/`;
  const under = (domain: string, served: string[]): string =>
    address(domain, project.join('/').toLowerCase() === domain ? served : [...project, ...served]);
  if (host === 'github.com') {
    const domain = /^\s*([a-z\d-]+(?:\.[a-z\d-]+)+)\s*$/im.exec(cname)?.[1];
    return domain ? address(domain, folder) : under(`${owner.toLowerCase()}.github.io`, folder);
  }
  if (host === 'gitlab.com' && folder[0] === 'public')
    return under(`${owner.toLowerCase()}.gitlab.io`, folder.slice(1));
  return null;
}
