import type { RiskAction, RiskKind } from '@vibe-replay/model';
import { anyOf, operandsOf, valuesOf } from '../arguments.ts';
import type { Program } from '../parse/program.ts';

export type Risk = Pick<RiskAction, 'kind' | 'name'>;

/** Whether one of a program's arguments is one that `pattern` matches. */
export const hasArgument = ({ args }: Program, pattern: RegExp): boolean =>
  args.some(({ value }) => pattern.test(value));

/** Options that take a value, and that are often given before a subcommand. */
const VALUED =
  anyOf(`-[nfpeCHR] --namespace --(?:kube-)?context --kubeconfig --file --project(?:-name)? --profile --region
  --env(?:-file|ironment)? --filter --prefix --cwd --dir --repo --stack --stage --app --config --host --output --endpoint-url`);

/** A program's name and first operands, as in `kubectl rollout restart`. */
export const subcommandOf = (program: Program): string =>
  [program.name, ...operandsOf(valuesOf(program), VALUED).slice(0, 6)].join(' ');

/** Finds a program in a table of patterns for the start of `subcommandOf`. What a pattern matches names the risk. */
export function finderOf(table: [RiskKind, string[]][]): (program: Program) => Risk[] {
  const patterns = table.map(([kind, rows]) => ({ kind, pattern: new RegExp(`^(?:${rows.join('|')})(?= |$)`) }));
  return (program) => {
    const subcommand = subcommandOf(program);
    for (const { kind, pattern } of patterns) {
      const name = pattern.exec(subcommand)?.[0];
      if (name) return [{ kind, name }];
    }
    return [];
  };
}
