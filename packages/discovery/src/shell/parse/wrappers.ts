import { grouped } from '@vibe-replay/model';
import { enter, type Program, programName, type Word } from './program.ts';

/** How a program that starts another takes its arguments. Lists of options are separated by spaces. */
interface Wrapper {
  /** Its options that take a value. */
  valued?: string;
  /** Those whose value is the folder to run in. */
  folder?: string;
  /** Those whose value names the package of a workspace to run in. */
  workspace?: string;
  /** Those whose value is a shell script. */
  script?: string;
  /** How many words, such as a container's name, come before the command. `--` is for any number, up to that sign. */
  operands?: number | '--';
  place?: Program['place'];
}

const CONTAINER: Wrapper = {
  valued:
    '-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint --platform -l --label --add-host -m --memory --cpus --index --pull --gpus --cap-add',
  operands: 1,
  place: 'container',
};
const COMPOSE_OPTIONS = '-f --file -p --project-name --profile --env-file --project-directory';
const PACKAGE_RUNNER: Wrapper = {
  valued: '-p --package',
  workspace: '-w --workspace --filter -F',
  folder: '--prefix -C --dir --cwd',
  script: '-c --call',
};
const PYTHON_RUNNER: Wrapper = {
  valued:
    '--with --with-requirements --from --extra --group --package -p --python --env-file --spec -n --name -e --project',
  folder: '--directory -C',
};

/** By the words that name them. Options may stand between those words. */
const ROWS: [names: string, Wrapper][] = [
  ['time,nohup,exec,command,builtin,setsid,caffeinate,unbuffer,chronic,winpty,stdbuf,rtk,rtk proxy', {}],
  ['cross-env,bundle exec,rbenv exec,pyenv exec,asdf exec,composer exec,devbox run,volta run,xcrun,corepack', {}],
  ['env', { valued: '-u --unset', folder: '-C --chdir' }],
  ['sudo,doas', { valued: '-u --user -g --group -p', folder: '-D --chdir' }],
  ['nice,ionice,xvfb-run', { valued: '-n -c -s' }],
  ['timeout,gtimeout', { valued: '-s --signal -k --kill-after', operands: 1 }],
  ['flock,direnv exec,nvm exec', { valued: '-w', script: '-c', operands: 1 }],
  ['xargs', { valued: '-I -n -P -L -d -a -E -s' }],
  ['npx,pnpx,bunx,bun x,npm exec,pnpm exec,pnpm dlx,yarn exec,yarn dlx', PACKAGE_RUNNER],
  ['uvx,uv run,uv tool run,pipx run,poetry run,pipenv run,pdm run,rye run,pixi run', PYTHON_RUNNER],
  ['conda run,mamba run,micromamba run', PYTHON_RUNNER],
  ['mise exec,mise x', { folder: '-C --cd', script: '-c --command', operands: '--' }],
  ['dotenv,dotenvx run,op run,doppler run,infisical run,aws-vault exec,fnm exec,opam exec', { operands: '--' }],
  ['nix-shell', { script: '--run --command', operands: '--' }],
  ['docker exec,docker run,podman exec,podman run', CONTAINER],
  [
    'docker compose exec,docker compose run,docker-compose exec,docker-compose run,podman compose exec',
    { ...CONTAINER, valued: `${CONTAINER.valued} ${COMPOSE_OPTIONS}` },
  ],
  ['devcontainer exec,ddev exec', { valued: '--workspace-folder', place: 'container' }],
  ['wsl', { valued: '-d --distribution -u --user --cd', place: 'container' }],
  ['kubectl exec,oc exec', { valued: '-n --namespace --context --kubeconfig', operands: '--', place: 'remote' }],
  ['ssh', { valued: '-i -p -o -l -F -J -L -R -D -E -b -c -S', operands: 1, place: 'remote' }],
];

/** By their first word, the longest names first. */
const WRAPPERS = grouped(
  ROWS.flatMap(([names, wrapper]) => names.split(',').map((name) => ({ words: name.split(' '), wrapper }))).sort(
    (a, b) => b.words.length - a.words.length,
  ),
  ({ words }) => words[0],
);

/** The program that a wrapper starts. With `script`, it is a shell that runs this text. */
export interface Wrapped {
  program: Program;
  script?: string;
}

const has = (options: string | undefined, option: string): boolean => ` ${options} `.includes(` ${option} `);

function startedBy(outer: Program, words: Word[]): Wrapped | null {
  const [path, ...args] = words;
  if (!path) return null;
  // `npx vitest@latest` names a version too.
  return { program: { ...outer, name: programName(path.value).replace(/(?<=.)@.*/, ''), path, args } };
}

function through(outer: Program, subcommands: string[], wrapper: Wrapper): Wrapped | null {
  const program = { ...outer, env: { ...outer.env }, wrappers: [...outer.wrappers, outer.name] };
  if (wrapper.place) Object.assign(program, { place: wrapper.place, folder: null });
  const expected = [...subcommands];
  let operands = wrapper.operands === '--' ? Number.POSITIVE_INFINITY : (wrapper.operands ?? 0);
  const words = [...outer.args];
  for (let word = words[0]; word; word = words[0]) {
    const [name = '', ...rest] = word.value.split('=');
    if (name === '--') operands = 0;
    else if (name.startsWith('-')) {
      const takesValue = has(`${wrapper.valued} ${wrapper.folder} ${wrapper.workspace} ${wrapper.script}`, name);
      const value = rest.length ? { ...word, value: rest.join('=') } : takesValue ? words.splice(1, 1)[0] : undefined;
      if (value && has(wrapper.folder, name)) program.folder = enter(program.folder, value);
      if (value && has(wrapper.workspace, name)) program.workspace = value.value;
      if (value && has(wrapper.script, name) && !expected.length) return { program, script: value.value };
    } else if (expected.length) {
      if (expected.shift() !== word.value) return null;
    } else if (rest.length && /^\w+$/.test(name)) program.env[name] = rest.join('=');
    else if (operands-- <= 0) break;
    words.shift();
  }
  if (expected.length) return null;
  // What `xargs` reads becomes further arguments.
  if (outer.name === 'xargs' && words.length)
    return startedBy({ ...program, stdin: null }, [...words, { value: '{}', literal: false }]);
  if (outer.name !== 'ssh' || !words.length) return startedBy(program, words);
  return { program, script: words.map(({ value }) => value).join(' ') };
}

function throughShell(outer: Program): Wrapped | null {
  const isPosix = /^(?:ba|z|da|k|a|fi)?sh$/.test(outer.name);
  if (!isPosix && !/^(?:pwsh|powershell|cmd|eval)$/i.test(outer.name)) return null;
  const dialect = isPosix || outer.name === 'eval' ? 'bash' : 'powershell';
  const program: Program = { ...outer, dialect, wrappers: [...outer.wrappers, outer.name] };
  const values = outer.args.map(({ value }) => value);
  const flag = values.findIndex((value) => (isPosix ? /^-[a-z]*c[a-z]*$/ : /^(?:-c|-command|\/\/?c)$/i).test(value));
  const file = values.findIndex((value) => (isPosix ? /^(?![-+]|pipefail$)/ : /\.ps1$/i).test(value));
  if (outer.name === 'eval') return { program, script: values.join(' ') };
  if (flag >= 0 && (file < 0 || flag < file))
    return { program, script: values.slice(flag + 1, isPosix ? flag + 2 : undefined).join(' ') };
  // `bash -n` only checks the syntax.
  if (file >= 0) return values[0] === '-n' ? null : startedBy(program, outer.args.slice(file));
  return outer.stdin === null ? null : { program: { ...program, stdin: null }, script: outer.stdin };
}

/** Takes out the options that come before git's subcommand. */
export function withoutGitOptions(program: Program): Program {
  const args = [...program.args];
  let { folder, env } = program;
  while (args[0]?.value.startsWith('-') && args.length > 1) {
    const option = args.shift()?.value ?? '';
    const value = has('-C -c --git-dir --work-tree', option) ? args.shift() : undefined;
    if (value && option === '-C') folder = enter(folder, value);
    const [name = '', ...setting] = value?.value.split('=') ?? [];
    if (option === '-c') env = { ...env, [name]: setting.join('=') };
  }
  return { ...program, args, folder, env };
}

/** What this program starts, if it is a known wrapper or a shell. */
export function unwrap(program: Program): Wrapped | null {
  const { name, args } = program;
  if (name === 'command' && /^-v$/i.test(args[0]?.value ?? '')) return null;
  if (/^(?:python[\d.]*|py|coverage)$/.test(name)) {
    const flag = args.findIndex(({ value }) => !/^(?:-[^mc].*|run)$/.test(value));
    const wrappers = [...program.wrappers, name];
    return args[flag]?.value === '-m' ? startedBy({ ...program, wrappers }, args.slice(flag + 1)) : null;
  }
  for (const { words, wrapper } of WRAPPERS.get(name) ?? []) {
    const inner = through(program, words.slice(1), wrapper);
    if (inner) return inner;
  }
  return throughShell(program);
}
