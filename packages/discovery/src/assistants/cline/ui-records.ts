import { compaction, type Fields, fields, isoTime, list, notice, parseJson, string, whole } from '@vibe-replay/model';
import { settle } from './messages.ts';
import { type Call, isCall, newRound, prompt, prose, type Round, type Step } from './steps.ts';
import { stepsOfCall } from './tools/tools.ts';
import { callShownBy } from './tools/ui-calls.ts';
import { blocksOfRequest, modelIn } from './user-text.ts';

/** After these the model is still at work, so what the user types is no new turn. */
const AT_WORK = /^(?:followup|tool|command|command_output|use_mcp_server|browser_action_launch|mistake_limit_reached)$/;
const OUTPUTS = /^(?:command_output|mcp_server_response|subtask_result|codebase_search_result)$/;
const FAILURES = /^(?:diff_error|(?:cline|roo)ignore_error|command_permission_denied)$/;
const SUMS = /^(?:deleted_api_reqs|api_req_deleted|subagent_usage)$/;

const imagesOf = (record: Fields): string[] =>
  list(record.images).flatMap((url) => string(url)?.replace(/^data:[^,]*,/, '') ?? []);

function addOutput(call: Call, text: string): void {
  const before = call.result?.text ?? '';
  call.result = { text: before + (before && !before.endsWith('\n') ? '\n' : '') + text, outcome: 'unknown' };
}

function noticesOf(kind: string, record: Fields, id: string, time: string | null): Step[] {
  const text = string(record.text) ?? '';
  switch (kind) {
    case 'api_req_failed':
      return [notice(id, time, 'apiError', 'The request failed', text)];
    case 'error':
      return [notice(id, time, 'info', 'The client reported an error', text)];
    case 'user_feedback_diff':
      return [notice(id, time, 'info', 'The user changed the edit', string(fields(parseJson(text)).diff) ?? '')];
    case 'deleted_api_reqs':
    case 'api_req_deleted':
      return [notice(id, time, 'info', 'The task was taken back to a checkpoint, and its later steps were deleted')];
    case 'condense_context':
    case 'sliding_window_truncation': {
      const { summary, prevContextTokens, newContextTokens } = fields(
        record.contextCondense ?? record.contextTruncation,
      );
      const sizes = { tokensBefore: whole(prevContextTokens), tokensAfter: whole(newContextTokens) };
      return record.partial ? [] : [{ ...compaction(id, time, string(summary)), ...sizes }];
    }
    default:
      return [];
  }
}

function endingOf({ cancelReason, streamingFailedMessage }: Fields, id: string, time: string | null): Step[] {
  if (cancelReason === 'user_cancelled') return [notice(id, time, 'interrupt', 'Interrupted by the user')];
  return cancelReason ? [notice(id, time, 'apiError', 'The request failed', string(streamingFailedMessage) ?? '')] : [];
}

/** The rounds of a task as the user saw it. The same action is an `ask` or a `say`, so only its kind counts. */
export function roundsOfUi(records: Fields[], taskId: string): Round[] {
  let round = newRound(null);
  const rounds = [round];
  let ending: Step[] = [];
  let midTurn = false;
  const endRound = (): void => void round.steps.push(...ending.splice(0));

  records.forEach((record, index) => {
    const kind = string(record.say ?? record.ask) ?? '';
    const text = string(record.text) ?? '';
    const time = isoTime(record.ts);
    const id = `u${whole(record.ts) ?? index}`;
    const details = fields(text.startsWith('{') && parseJson(text));
    const request = { id: `${taskId}:${id}:${kind}:${rounds.length}`, time, counts: details };
    const lastCall = round.steps.findLast(isCall);

    if (kind === 'api_req_started') {
      // Cline keeps the text of each request, which has the results of the calls before it.
      const sent = string(details.request) ?? '';
      settle(
        round.steps.filter(isCall),
        blocksOfRequest(sent).map((block) => ({ text: block })),
      );
      endRound();
      const { modelId, providerId } = fields(record.modelInfo);
      round = {
        time,
        model: string(modelId) ?? modelIn(sent),
        provider: string(providerId),
        requests: [request],
        steps: [],
      };
      rounds.push(round);
      ending = endingOf(details, id, time);
      midTurn = false;
    } else if (kind === 'task' || kind === 'user_feedback' || (kind === 'text' && index === 0)) {
      endRound();
      round.steps.push(...prompt(id, time, text, imagesOf(record), midTurn));
    } else if (kind === 'text' || kind === 'reasoning') {
      round.steps.push(...prose(kind === 'text' ? 'reply' : 'thinking', id, time, text || string(record.reasoning)));
    } else if (lastCall && OUTPUTS.test(kind)) addOutput(lastCall, text);
    else if (lastCall && FAILURES.test(kind)) lastCall.result = { text, outcome: 'failed' };
    else {
      const shown = record.partial && AT_WORK.test(kind) ? null : callShownBy(kind, text, details);
      if (shown) round.steps.push(...stepsOfCall({ type: 'call', id, time, ...shown }));
      // An option that was clicked has no record of its own.
      round.steps.push(...prompt(`${id}.selected`, time, string(details.selected) ?? '', [], kind === 'followup'));
      round.steps.push(...noticesOf(kind, record, id, time));
      if (kind === 'api_req_failed') ending = [];
      if (kind === 'api_req_finished') Object.assign(round.requests[0]?.counts ?? {}, details);
      if (SUMS.test(kind)) round.requests.push({ ...request, isSum: true });
      if (record.contextCondense) round.requests.push({ ...request, counts: fields(record.contextCondense) });
      if (AT_WORK.test(kind)) midTurn = true;
      else if (/^resume_|^completion_result$/.test(kind)) midTurn = false;
    }
  });
  endRound();
  return rounds;
}
