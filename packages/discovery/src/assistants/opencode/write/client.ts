import { spawnSync } from 'node:child_process';
import { type Fields, fields, records, string } from '@vibe-replay/model';
import {
  folderFromEnv,
  type Host,
  isFile,
  LiveDatabase,
  pathsOf,
  readSideJson,
  readText,
  xdgFolder,
} from '@vibe-replay/platform';
import { parse } from 'jsonc-parser';
import { databasesOf, OPENCODE } from '../locate.ts';
import { Rows } from '../rows.ts';

interface Model {
  providerID: string;
  modelID: string;
}

/** The OpenCode that is installed here. */
export interface Client {
  major: 1 | 2;
  /** Set where neither the command nor a database told the version. */
  isGuess: boolean;
  /** The one that it would use for a new session, as far as its files tell. */
  model: Model | null;
}

/** Reads the database that is in use. Null if there is none yet. */
export async function inDatabase<Result>(host: Host, work: (rows: Rows) => Result): Promise<Result | null> {
  const [path] = databasesOf(host, OPENCODE);
  if (!path || !isFile(path)) return null;
  return LiveDatabase.use(path, host.platform, (database) => database.read((query) => work(new Rows(query))));
}

/** The command may be missing or, on Windows, a script that only a shell starts. Then its database tells. */
async function majorOf(host: Host): Promise<1 | 2 | null> {
  const { stdout } = spawnSync(OPENCODE.name, ['--version'], { env: host.env, encoding: 'utf8', timeout: 20_000 });
  // A build that is not a release is 0.0.0.
  const major = Number(/(\d+)\.\d+\.\d+/.exec(stdout ?? '')?.[1]);
  if (major) return major === 1 ? 1 : 2;
  return inDatabase(host, (rows) => (rows.hasVersion2 ? 2 : 1));
}

/** In the client's order: the model in its settings, the one last picked, the first that is set up. */
function modelOf(host: Host): Model | null {
  const { join } = pathsOf(host);
  const folder = join(xdgFolder(host, 'CONFIG'), OPENCODE.name);
  const files = ['config.json', 'opencode.json', 'opencode.jsonc'].map((name) => join(folder, name));
  const settings: Fields = {};
  for (const path of [...files, folderFromEnv(host, 'OPENCODE_CONFIG') ?? ''].filter(isFile))
    Object.assign(settings, fields(parse(readText(path))));
  const picked = records(readSideJson(join(xdgFolder(host, 'STATE'), OPENCODE.name, 'model.json')).recent);
  const names = [
    string(settings.model) ?? '',
    ...picked.map(({ providerID, modelID }) => `${string(providerID) ?? ''}/${string(modelID) ?? ''}`),
    ...Object.entries(fields(settings.provider)).flatMap(([provider, each]) =>
      Object.keys(fields(fields(each).models)).map((model) => `${provider}/${model}`),
    ),
  ];
  for (const name of names) {
    // Braces stand for a variable or a file, which the client fills in.
    const [, providerID, modelID] = /^([^/{]+)\/([^{]+)$/.exec(name) ?? [];
    if (providerID && modelID) return { providerID, modelID };
  }
  return null;
}

export async function installedClient(host: Host): Promise<Client> {
  const major = await majorOf(host);
  return { major: major ?? 1, isGuess: !major, model: modelOf(host) };
}
