import { isTemporary, type RiskKind } from '@vibe-replay/model';
import { anyOf, operandsOf } from '../arguments.ts';
import type { Program } from '../parse/program.ts';
import { hasArgument, type Risk } from './risk.ts';

/** Each pattern matches a program's name and first operands. The operands after them are packages. */
const COMMANDS: [RiskKind, RegExp][] = [
  ['addsPackage', /^(?:npm|pnpm|bun|yarn(?: workspace \S+)?|deno|expo) (?:add|install|i) /],
  ['addsPackage', /^(?:uv|poetry|pdm|rye|pixi|cargo|bundle|(?:dart|flutter) pub) add /],
  ['addsPackage', /^(?:pipenv install|go get|composer require|dotnet (?:add(?: \S+)? package|package add)) /],
  ['installsPackage', /^(?:pip[\d.]*|uv pip|conda|mamba) install /],
  ['removesPackage', /^(?:npm|pnpm|bun|yarn|deno|uv|poetry|pdm|cargo|bundle|composer|pipenv) (?:remove|uninstall|rm) /],
  ['removesPackage', /^(?:(?:pip[\d.]*|uv pip) uninstall|dotnet remove(?: \S+)? package) /],
];
const VALUED =
  anyOf(`-[CFGcefinprtv] --(?:filter|workspace|prefix|cwd|dir|directory|registry|tag|omit|include|loglevel|cache)
  --(?:group|extras?|optional|package|project|python(?:-version)?|features|rename|path|git|branch|rev|source|version|require)
  --(?:requirements?|constraint|editable|target|(?:extra-)?index(?:-url)?|find-links|trusted-host|(?:only|no)-binary|platform)
  --(?:timeout|retries|cache-dir|framework|name|channel|reporter|store-dir|manifest-path|progress-bar|upgrade-strategy)`);
/** These put nothing new into the project. */
const NOT_ADDING = anyOf('-g --global --location=global --no-save -u -U --upgrade --force-reinstall');
const PACKAGE = /^(?:npm:|jsr:)?(@?[A-Za-z][\w./-]*)(?:[@=<>~![:^].*)?$/;
const NO_PACKAGE = /\.(?:tgz|gz|whl|zip|txt)$|^(?:pip|setuptools|wheel|file|https?|git|link|go|toolchain)$/;

/** The packages that a package manager is told to add or remove. Installing what a manifest lists adds none. */
export function packageRisks(program: Program, project: string | null): Risk[] {
  const { name, args, folder, place, path } = program;
  // `-w` names a workspace for npm, and is a plain switch for pnpm. `-g` names a group for Bundler.
  const valued = { npm: /^-w$/, bundle: /^-g$/ }[name];
  const values = args.map(({ value }) => (valued instanceof RegExp && valued.test(value) ? '--group' : value));
  const line = `${[name, ...operandsOf(values, VALUED)].join(' ')} `;
  const [kind, pattern] = COMMANDS.find(([, each]) => each.test(line)) ?? [];
  if (!kind || !pattern || place === 'remote' || values.some((value) => NOT_ADDING.test(value))) return [];
  if ([folder ?? '', path.value].some((each) => isTemporary(each, project))) return [];
  if (kind === 'installsPackage' && (place !== 'here' || hasArgument(program, /^(?:-t|--target)$/))) return [];
  return line
    .replace(pattern, '')
    .split(' ')
    .flatMap((typed) => {
      const found = PACKAGE.exec(typed)?.[1];
      return found && !NO_PACKAGE.test(found) && !typed.endsWith('@none') ? { kind, name: found } : [];
    });
}
