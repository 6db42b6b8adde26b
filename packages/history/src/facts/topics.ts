import { requestOf, type Session } from '@vibe-replay/model';

const KEYWORDS = {
  authentication:
    'auth authentication authorization login logout signin signup oauth jwt sso password passwords credentials',
  database:
    'database db sql sqlite postgres postgresql mysql mongodb redis schema migration migrations prisma orm ecto',
  api: 'api endpoint endpoints rest graphql grpc webhook webhooks route routes router http controller openapi',
  frontend:
    'frontend ui css html react vue svelte component components button layout tailwind tsx jsx responsive modal',
  testing: 'test tests testing spec jest vitest pytest playwright coverage mock mocks fixture fixtures e2e flaky',
  deployment: 'deploy deployment docker dockerfile kubernetes ci pipeline release terraform helm hosting hosted vercel',
  performance: 'performance slow latency optimize optimise optimization profiling benchmark speed faster cache caching',
  debugging: 'bug bugs debug debugging fix error errors crash crashes exception broken failing fails traceback',
  refactoring: 'refactor refactoring rename extract cleanup simplify restructure tidy duplicate duplication',
  configuration: 'config configuration configure settings env setup install yaml toml dependency dependencies',
  typescript: 'typescript tsc tsconfig generics typings typecheck',
  git: 'git commit commits rebase merge branch worktree conflict conflicts github gitlab',
  security: 'security vulnerability xss csrf injection sanitize encryption encrypt secret secrets cve',
  'state-management': 'redux zustand mobx pinia vuex reducer reducers usestate usereducer signals',
  documentation: 'readme docs document documentation docstring changelog',
};

export const TOPICS = [...Object.keys(KEYWORDS), 'general'];

const TOPIC_OF = new Map(
  Object.entries(KEYWORDS).flatMap(([topic, words]) => words.split(' ').map((word) => [word, topic])),
);
const MOST_TOPICS = 3;
/** The rest of a long prompt is usually a pasted log. */
const TELLING_LENGTH = 1500;
const USER_WEIGHT = 3;

/** What a session is about, strongest first, by whole words in its title, prompts, replies and changed paths. */
export function topicsOf({ title, events, changes }: Session): string[] {
  const counts = new Map<string, number>();
  const count = (text: string, weight: number): void => {
    for (const word of new Set(
      text
        .slice(0, TELLING_LENGTH)
        .toLowerCase()
        .match(/[a-z0-9]+/g),
    )) {
      const topic = TOPIC_OF.get(word);
      if (topic) counts.set(topic, (counts.get(topic) ?? 0) + weight);
    }
  };
  count(title, 2 * USER_WEIGHT);
  for (const event of events)
    count(event.type === 'reply' ? event.text : (requestOf(event) ?? ''), event.type === 'reply' ? 1 : USER_WEIGHT);
  for (const { path } of changes) count(path.split(/[\\/]/).slice(-2).join(' '), 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const least = Math.max(USER_WEIGHT, (ranked[0]?.[1] ?? 0) / 3);
  const topics = ranked.flatMap(([topic, score]) => (score >= least ? topic : [])).slice(0, MOST_TOPICS);
  return topics.length ? topics : ['general'];
}
