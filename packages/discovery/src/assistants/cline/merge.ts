import { diffArrays } from 'diff';
import { isCall, type Round, type Step } from './steps.ts';
import { kindOf, pathsIn } from './tools/tools.ts';

/** Past this many rounds that only one file has, lining them up takes too long and they are paired in order. */
const MAX_UNPAIRED = 3000;

const squeezed = (text: string): string => text.replace(/\s+/g, '');
const openingOf = (text: string): string => squeezed(text.slice(0, 200)).slice(0, 40);
const isProse = (step: Step): step is Step & { type: 'reply' | 'thinking' } =>
  step.type === 'reply' || step.type === 'thinking';

const isAutomated = (step: Step): boolean => step.type === 'notice' && step.kind === 'automated';

/** What the two files' records of one step have in common. */
function keyOf(step: Step): string[] {
  if (isProse(step)) return [openingOf(step.text)];
  if (!isCall(step)) return [];
  const { command } = step.input;
  return [`${kindOf(step.name)} ${typeof command === 'string' ? openingOf(command) : pathsIn(step.input)[0]}`];
}

interface Side {
  round: Round;
  keys: string[];
  /** When the next round began. */
  until: string | null | undefined;
}

const sidesOf = (rounds: Round[]): Side[] =>
  rounds.map((round, index) => ({ round, keys: round.steps.flatMap(keyOf), until: rounds[index + 1]?.time }));

/** An answer belongs to the request during which it was stored. Older files have no times, so there the content decides. */
function belongsTo(shown: Side, sent: Side): boolean {
  const [start, time] = [shown.round.time, sent.round.time];
  if (start && time) return start <= time && (!shown.until || time < shown.until);
  return sent.keys.some((key) => shown.keys.includes(key));
}

type Pair = [shown: Round | undefined, sent: Round | undefined];

function pairsOf(shown: Round[], sent: Round[]): Pair[] {
  const options = { comparator: belongsTo, maxEditLength: MAX_UNPAIRED };
  const changes = diffArrays(sidesOf(shown), sidesOf(sent), options) ?? [];
  const pairs: Pair[] = [];
  let from = { shown: 0, sent: 0 };
  let to = { shown: 0, sent: 0 };
  const pairGap = (): void => {
    const left = sent.slice(from.sent, to.sent);
    for (const round of shown.slice(from.shown, to.shown)) {
      const answered = round.steps.some((step) => isProse(step) || isCall(step));
      pairs.push([round, answered && !(changes.length && round.time && left[0]?.time) ? left.shift() : undefined]);
    }
    for (const round of left) pairs.push([undefined, round]);
  };
  for (const { added, removed, count } of changes) {
    if (added) to.sent += count;
    else if (removed) to.shown += count;
    else {
      pairGap();
      for (let n = 0; n < count; n++) pairs.push([shown[to.shown++], sent[to.sent++]]);
      from = { ...to };
    }
  }
  to = { shown: shown.length, sent: sent.length };
  pairGap();
  return pairs;
}

/** Calls, results and replies come from the API file. The UI file adds whatever that lacks. */
function mergeSteps(shown: Round, sent: Step[]): Step[] {
  const said = squeezed(sent.map((step) => (isProse(step) ? step.text : '')).join(''));
  const calls = sent.filter(isCall);
  const twins = new Map(shown.steps.flatMap((step) => keyOf(step).map((key) => [key, step])));
  for (const step of sent) {
    const twin = twins.get(keyOf(step)[0] ?? '');
    if (!step.time && twin?.time) step.time = twin.time;
    else if (!step.time && shown.time) Object.assign(step, { time: shown.time, timeInferred: true });
    if (isCall(step) && twin && isCall(twin))
      Object.assign(step, { result: step.result ?? twin.result, createsFile: twin.createsFile });
  }
  // The client's words to the model close a round, so they follow the prompt that the UI file adds.
  const added = sent.filter(isAutomated);
  const missing = shown.steps.filter((step) =>
    isProse(step) ? !said.includes(openingOf(step.text)) : !isCall(step) || !calls.length,
  );
  const firstAction = shown.steps.findIndex((step) => !isProse(step));
  const leads = (step: Step): boolean =>
    step.type === 'thinking' || (step.type === 'reply' && calls.length > 0 && shown.steps.indexOf(step) < firstAction);
  return [
    ...missing.filter(leads),
    ...sent.filter((step) => !isAutomated(step)),
    ...missing.filter((step) => !leads(step)),
    ...added,
  ];
}

/** One conversation from a task's two files, of which either may be incomplete or empty. */
export function mergeRounds([firstShown, ...shown]: Round[], [firstSent, ...sent]: Round[]): Round[] {
  const pairs: Pair[] = [[firstShown, firstSent], ...pairsOf(shown, sent)];
  const lastShown = pairs.findLastIndex(([round]) => round);
  return pairs.flatMap(([ui, api], index): Round[] => {
    // The UI file has prompts as they were typed, and more about the rest. The API file's count only beyond its ends.
    const isBeyondUi = (step: Step): boolean =>
      (index === 0 || index >= lastShown) && !ui?.steps.some(({ type }) => type === step.type);
    const steps =
      api?.steps.filter((step) => isProse(step) || isCall(step) || isAutomated(step) || isBeyondUi(step)) ?? [];
    if (!ui || !api) return ui ? [ui] : api ? [{ ...api, steps, requests: index > lastShown ? api.requests : [] }] : [];
    return [
      { ...ui, model: ui.model ?? api.model, provider: ui.provider ?? api.provider, steps: mergeSteps(ui, steps) },
    ];
  });
}
