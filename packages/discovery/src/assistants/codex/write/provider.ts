import { isFile, readText } from '@vibe-replay/platform';

/** A text setting in the table with this name, or at the top. Codex's own editor and its manual write them this way. */
function settingIn(toml: string, table: string, key: string): string | undefined {
  let current = '';
  // A text of many lines can hold anything.
  for (const line of toml.replace(/"""[\s\S]*?"""|'''[\s\S]*?'''/g, '').split('\n')) {
    current = /^\s*\[+([^\]]*)\]+\s*(?:#.*)?$/.exec(line)?.[1]?.replace(/["'\s]/g, '') ?? current;
    const [, name, value] = /^\s*"?([\w-]+)"?\s*=\s*["']([^"']*)["']/.exec(line) ?? [];
    if (current === table && name === key) return value;
  }
  return undefined;
}

/** The provider that `config.toml` gives a new thread. The terminal will not go on with a thread that has none. */
export function providerIn(path: string): string {
  const toml = isFile(path) ? readText(path) : '';
  const profile = settingIn(toml, '', 'profile');
  const profiles = profile && settingIn(toml, `profiles.${profile}`, 'model_provider');
  return profiles || settingIn(toml, '', 'model_provider') || 'openai';
}
