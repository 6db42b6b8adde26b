/** Text without the user names, passwords and query strings of the URLs in it. */
export const withoutCredentials = (text: string): string =>
  text.replace(/:\/\/\S*@/g, '://').replace(/(:\/\/[^\s?]*)\?[^\s'"]*/g, '$1');

/** The parts of a git remote's URL. Reads both `scheme://host/path` and ssh's `user@host:path`. */
export function remoteParts(url: string): { host: string; path: string[] } {
  const form = url.includes('://') ? /^[\w+]+:\/\/([^/:]+)(?::\d*)?\/(.*)$/ : /^(?:[^@/]*@)?([^/:]{2,}):(.*)$/;
  const [, host = '', path = ''] = form.exec(withoutCredentials(url)) ?? [];
  return {
    host: host.toLowerCase().replace(/^(?:www|ssh|altssh)\./, ''),
    path: path
      .replace(/\.git\/*$/, '')
      .split('/')
      .filter(Boolean),
  };
}

/** The first word of a git remote has a slash, or a colon that no mere port follows. `ssh box` and `box:8080` do not. */
const GIT_REMOTE = /^\S*[\\/]|^[^\s:]+:(?!\d+$)/;

/** The other machine or container that a session's project is on. Null where its `remote` is a git remote instead. */
export const machineOf = ({ remote }: { remote?: string | null }): string | null =>
  remote && !GIT_REMOTE.test(remote) ? remote : null;
