import { anyOf, valuesOf } from '../arguments.ts';
import type { Program } from '../parse/program.ts';
import { finderOf, hasArgument, type Risk, subcommandOf } from './risk.ts';

const SQL_CLIENT = anyOf('psql mysql mariadb sqlite3? duckdb sqlcmd invoke-sqlcmd clickhouse(?:-client)? cockroach');
const NAME = '[\\w."`[\\]]+';
const LOSS = new RegExp(
  `^(?:drop (?:table|database|schema)(?: if exists)? ${NAME}|truncate(?: table)? ${NAME}|delete from ${NAME}$|alter table ${NAME} drop column(?: if exists)? ${NAME})`,
  'i',
);
/** Names a database, file or environment that is made to be thrown away. */
const THROWAWAY = /(?:^|[\W_])(?:test(?:ing|s|db)?|te?mp|scratch)(?:$|[\W_\d])|:memory:/i;

const resetsOf = finderOf([
  [
    'deletesData',
    [
      'dropdb|mysqladmin(?= .*\\bdrop\\b)|redis-cli (?:flushall|flushdb|FLUSHALL|FLUSHDB)',
      '(?:rails|rake) db:(?:drop|reset|purge|truncate_all|migrate:reset|seed:replant)|mix ecto\\.(?:drop|reset)',
      'prisma migrate reset|supabase db reset|(?:manage\\.py|django-admin) (?:flush|reset_db)',
      'artisan (?:migrate:(?:fresh|refresh|reset)|db:wipe)|dotnet ef database drop|flyway clean',
      '(?:docker|podman) volume (?:rm|prune)',
    ],
  ],
]);

/** The statements of a script that drop or empty something. One that rolls back loses nothing. */
function lossesIn(sql: string): string[] {
  const statements = sql
    .replace(/'[^']*'|--[ \t].*/g, ' ')
    .split(';')
    .map((statement) => statement.trim().replace(/\s+/g, ' '));
  if (statements.some((statement) => /^rollback$/i.test(statement))) return [];
  return statements.flatMap((statement) => LOSS.exec(statement)?.[0] ?? []);
}

/** Databases, tables and volumes that are dropped or emptied. */
export function dataRisks(program: Program): Risk[] {
  const values = valuesOf(program);
  let names = resetsOf(program).map(({ name }) => name);
  let settings = values;
  if (SQL_CLIENT.test(program.name)) {
    const scripts = [...values.map((value) => value.replace(/^--(?:command|execute)=/, '')), program.stdin ?? ''];
    names = scripts.flatMap(lossesIn);
    settings = values.filter((value) => !/\s/.test(value));
  } else if (/^mongo(?:sh)?$/.test(program.name)) {
    names = values.flatMap((value) => /\bdb\.(?:dropDatabase|\w+\.drop)\(\)/.exec(value) ?? []);
  } else if (/^(?:docker|podman)[ -]compose down\b/.test(subcommandOf(program))) {
    names = hasArgument(program, /^(?:-v|--volumes)$/) ? ['docker compose down --volumes'] : [];
  } else if (hasArgument(program, /^--force-reset$/) && subcommandOf(program).startsWith('prisma db push')) {
    names = ['prisma db push --force-reset'];
  }
  if (!names.length || [...settings, ...Object.values(program.env)].some((value) => THROWAWAY.test(value))) return [];
  return names.flatMap((name) => (THROWAWAY.test(name) ? [] : { kind: 'deletesData', name }));
}
