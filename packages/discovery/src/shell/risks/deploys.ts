import { optionValues, valuesOf } from '../arguments.ts';
import type { Program } from '../parse/program.ts';
import { finderOf, hasArgument, type Risk, subcommandOf } from './risk.ts';

const CLOUD_VERB = 'create|delete|update|deploy|destroy|remove|resize|restart|stop';

const beyondTheMachine = finderOf([
  [
    'changesCluster',
    [
      '(?:kubectl|oc) (?:apply(?! view-)|create(?! token)|delete|patch|replace|scale|set \\w+|drain|cordon|rollout (?:restart|undo))',
      'helm (?:install|upgrade|uninstall|delete|rollback)|helmfile (?:apply|sync|destroy)|argocd app (?:sync|delete)',
      'docker stack (?:deploy|rm)|nomad (?:job )?(?:run|stop)|skaffold (?:run|deploy)',
    ],
  ],
  [
    'changesCloud',
    [
      '(?:terraform|tofu|terragrunt) (?:apply|destroy)|pulumi (?:up|destroy)|(?:cdk|cdktf|sam) (?:deploy|destroy|delete)',
      'aws (?!configure)[\\w-]+ (?:(?:create|delete|put|update|modify|terminate|attach|detach|authorize|revoke)-[\\w-]+|run-instances|start-(?:job|deployment)|deploy)',
      '(?:aws s3|gsutil|gcloud storage) (?:rm|rb|mb|(?:cp|mv|r?sync)(?= \\S+ (?:s3|gs)://))',
      `(?:gcloud|az|doctl|hcloud|eksctl)(?! config| components| auth| extension| context)(?: [a-z-]+){0,3}? (?:${CLOUD_VERB})`,
      '(?:new|remove)-az(?!context)\\w+|(?:fly|flyctl) secrets (?:set|unset)|heroku config:(?:set|unset)',
      'wrangler secret (?:put|delete)|vercel env (?:add|rm)|supabase (?:db push|secrets set)',
    ],
  ],
  [
    'deploys',
    [
      '(?:fly|flyctl|netlify|vercel|firebase|serverless|sls|sst|eb|convex|wrangler(?: pages)?|supabase functions) deploy',
      'kamal (?:deploy|redeploy|setup|rollback|remove)|cap \\w+ deploy|(?:railway|azd) up|mkdocs gh-deploy|gh-pages',
    ],
  ],
  [
    'runsDeployScript',
    ['(?:npm|pnpm|yarn|bun|make|just|task|mise)(?: run)? deploy(?:[:_-](?:prod|stag)\\w*)?|deploy\\.(?:sh|ps1)'],
  ],
  [
    'publishes',
    [
      '(?:npm|pnpm|yarn(?: npm)?|bun|deno|jsr|lerna|changeset|cargo|poetry|uv|hatch|flit|pdm|vsce|ovsx|(?:dart|flutter) pub) publish',
      'twine upload|gem push|(?:dotnet )?nuget push|mix hex\\.publish|pod trunk push|publish-module|gradlew? publish',
      'mvnw?(?: clean)? deploy|(?:docker|podman|helm)(?: image| compose)? push|(?:gh|glab) release create',
    ],
  ],
  [
    'changesRepository',
    ['(?:gh|glab) (?:repo (?:create|delete|edit|archive|rename)|(?:secret|variable) (?:set|delete)|release delete)'],
  ],
]);

const onAnotherMachine = finderOf([
  [
    'changesServer',
    [
      'systemctl (?:start|stop|restart|reload|enable|disable|mask)|(?:apt|apt-get|dnf|yum) (?:install|remove|purge|upgrade)',
      'docker(?:[ -]compose)? (?:up|down|restart|stop|rm)|pm2 (?:restart|reload|stop|delete)|ufw (?:allow|deny|disable)|reboot',
    ],
  ],
]);

const ON_THIS_MACHINE =
  /(?:^|[=/])(?:localhost|127\.0\.0\.1)\b|(?:^|=)(?:kind-|k3d-|minikube$|(?:docker|rancher)-desktop$|orbstack$)|^--local$/;
const ONLY_LOOKS = /^(?:-h|--(?:version|check|syntax-check|list-\w+|preview(?:-only)?|generate-cli-skeleton))$/;

/** Tools for which an option decides. */
function byOptions(program: Program): Risk[] {
  const subcommand = subcommandOf(program);
  const has = (pattern: RegExp): boolean => hasArgument(program, pattern);
  if (subcommand === 'vercel' && has(/^--prod$/)) return [{ kind: 'deploys', name: 'vercel --prod' }];
  if (program.name === 'ansible-playbook' && !has(/^(?:-C|local|--connection=local)$/))
    return [{ kind: 'changesServer', name: program.name }];
  if (/^docker (?:buildx )?build\b/.test(subcommand) && has(/^--push$/))
    return [{ kind: 'publishes', name: 'docker build --push' }];
  if (/^(?:gh pr|glab mr) merge\b/.test(subcommand)) {
    // With `--auto` the code host merges later, if at all.
    return has(/^--(?:disable-)?auto$/) ? [] : [{ kind: has(/^--admin$/) ? 'mergesAsAdmin' : 'merges', name: '' }];
  }
  const [method = 'GET'] = subcommand.startsWith('gh api') ? optionValues(valuesOf(program), /^(?:-X|--method)$/) : [];
  if (!/^get$/i.test(method) && has(/\/(?:protection|rulesets)\b/)) return [{ kind: 'changesBranchRules', name: '' }];
  return /^delete$/i.test(method) ? [{ kind: 'changesRepository', name: 'gh api DELETE' }] : [];
}

/** What changes something beyond the machine. */
export function deployRisks(program: Program): Risk[] {
  const risks = [
    ...beyondTheMachine(program),
    ...byOptions(program),
    ...(program.wrappers.includes('ssh') ? onAnotherMachine(program) : []),
  ];
  if (!risks.length || hasArgument(program, ONLY_LOOKS)) return [];
  // An image that comes from this machine can still go to a cluster elsewhere.
  if (valuesOf(program).some((value) => ON_THIS_MACHINE.test(value) && !/^[\w-]+=/.test(value.replace(/^--.*/, ''))))
    return [];
  return /^(?:make|just|cargo|gsutil)$/.test(program.name) && hasArgument(program, /^-n$/) ? [] : risks;
}
