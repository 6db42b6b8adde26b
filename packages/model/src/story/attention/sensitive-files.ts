import { isStillChanged } from '../../changes/hunks.ts';
import type { Session } from '../../session/types.ts';
import { isGenerated, isTemporary, projectPath } from '../../text/file-kinds.ts';
import { baseName } from '../../text/paths.ts';
import type { Finding } from './rows.ts';

/** In the order of their rows. */
const KINDS: [text: string, path: RegExp][] = [
  [
    'Changed CI:',
    /(?:^|\/)(?:\.github\/(?:workflows|actions)\/.*\.ya?ml|\.(?:circleci|buildkite|woodpecker)\/.*|\.(?:gitlab-ci|travis|drone)\.yml|(?:azure|bitbucket)-pipelines\.ya?ml|(?:amplify|buildspec|cloudbuild)\.ya?ml|Jenkinsfile)$/,
  ],
  [
    'Changed permissions, hooks or assistant settings:',
    /(?:^|\/)(?:CODEOWNERS|sudoers|authorized_keys|\.(?:claude|gemini)\/settings(?:\.local)?\.json|\.codex\/config\.toml|\.(?:cursor|codex)\/hooks\.json|\.mcp\.json|\.(?:husky|githooks|git\/hooks)\/[\w-]+|\.pre-commit-config\.yaml|\.?lefthook\.yml|(?:[\w-]*rbac|iam)[\w.-]*\.(?:ya?ml|json|tf)|(?:firestore|storage)\.rules)$/,
  ],
  [
    'Changed environment or credential files:',
    /(?:^|\/)(?:\.env(?:\.(?!.*(?:example|sample|template|dist|defaults|test))[\w.-]+)?|\.envrc|\.dev\.vars|\.(?:netrc|pypirc)|\.?secrets(?:\.(?:ya?ml|json|toml))?|credentials(?:\.json|\.yml\.enc)?|master\.key)$/,
  ],
  [
    'Changed database migrations:',
    /(?:^|\/)(?:(?:[mM]igrations|db\/migrat(?:e|ion)|alembic\/versions|drizzle)\/(?:V?\d[^/]*\/migration\.sql|(?:V?\d|[0-9a-f]{12}_)[^/]*\.(?:sql|rb|py|[jt]s|exs|php|cs|go)))$/,
  ],
];
const OUTSIDE = 'Changed outside the project:';
const NOTES = "Changed the assistant's own notes, outside the project:";
const ORDER = [...KINDS.map(([text]) => text), OUTSIDE, NOTES];

const ASSISTANT_FOLDER = String.raw`/\.(?:claude|codex|cursor|gemini|copilot)(?:[-_][\w-]+)?/(?:.*/)?`;
const MEMORY = new RegExp(`${ASSISTANT_FOLDER}(?:memory|memories|handoffs)/`);
/** A plan is a part of the conversation that the client keeps in a file. */
const PLAN = new RegExp(`${ASSISTANT_FOLDER}(?:plans|session-state|tmp)/`);
const TEST_DATA = /(?:^|\/)(?:fixtures?|testdata|__fixtures__)\//;

/** A long path's start and end. */
const abridged = (path: string): string =>
  path.length > 60 ? path.replace(/^(.[^/]*\/(?:[^/]+\/){1,3}).+(\/[^/]+)$/, '$1…$2') : path;

function describe(path: string, project: string | null): { text: string; name: string } | null {
  if (isTemporary(path, project)) return null;
  const name = projectPath(path, project);
  if (name === null) {
    const whole = path.replaceAll('\\', '/');
    if (MEMORY.test(whole)) return { text: NOTES, name: baseName(whole) };
    return PLAN.test(whole) ? null : { text: OUTSIDE, name: abridged(whole) };
  }
  const text = KINDS.find(([, pattern]) => pattern.test(name))?.[0];
  return text && !isGenerated(name) && !TEST_DATA.test(name) ? { text, name } : null;
}

/** Files whose change reaches further than their diff suggests. Those outside the project come last. */
export const sensitiveFiles = ({ changes, project }: Session): Finding[] =>
  changes
    .filter(isStillChanged)
    .flatMap(({ path, status, removedAt, steps: [step] }): Finding[] => {
      const found = describe(path, project);
      const leftNoTrace = status === 'created' && removedAt;
      return found && step && !leftNoTrace ? [{ step, kind: 'sensitive-file', ...found }] : [];
    })
    .sort((a, b) => ORDER.indexOf(a.text) - ORDER.indexOf(b.text));
