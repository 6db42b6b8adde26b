import type { CheckRun } from '../../checks/check-runs.ts';
import type { LatestCheck } from '../../checks/suites.ts';
import type { FileChange, Session, SessionEvent } from '../../session/types.ts';
import { failingChecks, untestedCode } from './checks.ts';
import { commandFindings } from './commands.ts';
import { addedDependencies } from './dependencies.ts';
import { mcpFindings } from './mcp-calls.ts';
import { type Attention, rowsOf } from './rows.ts';
import { sensitiveFiles } from './sensitive-files.ts';
import { userReports } from './user-reports.ts';
import { weakenedTests } from './weakened-tests.ts';

/**
 * Worth a look, most serious first. `live` are the session's live events, `runs` their checks, and `realChanges` its
 * changes without the steps that only formatted.
 */
export const attentionOf = (
  session: Session,
  live: SessionEvent[],
  runs: CheckRun[],
  latest: LatestCheck[],
  realChanges: FileChange[],
): Attention[] =>
  rowsOf([
    ...failingChecks(live, latest),
    ...weakenedTests(session, live, runs),
    ...commandFindings(session, live),
    ...mcpFindings(live),
    ...untestedCode(session, live, runs, realChanges),
    ...userReports(session),
    ...addedDependencies(session, live),
    ...sensitiveFiles(session),
  ]);
