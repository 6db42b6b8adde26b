import { compareSteps, flatten, plainText, type Session } from '@vibe-replay/model';
import { disclose, type Policy } from '../policy.ts';
import { type Finding, MASKS } from '../rules/finding.ts';
import { except, exceptionsOf } from '../rules/own/own-rules.ts';
import { SEEN_ELSEWHERE } from '../rules/secrets/known-secrets.ts';
import { findLookAlikes } from '../rules/secrets/look-alikes.ts';
import { withMasks } from './redact.ts';
import { eachString } from './strings.ts';

/** One value, wherever it stands. It holds no secret. */
export interface Sighting {
  kind: Finding['kind'] | 'look-alike';
  rule: string;
  steps: string[];
  /** Where it stands outside any step. */
  elsewhere: ('details' | 'files')[];
  context: string;
}

export interface Audit {
  /** The chosen part. Only its title and the paths of its changes are fit to show. */
  session: Session;
  sightings: Sighting[];
}

/** A mask that says which value it stands for, and so can be traced through any selection. */
const TAG = /\[masked:\ue000(\d+)\]/g;
const BEFORE = 36;
const AFTER = 20;
const SHOWN_START = 4;

interface Value extends Pick<Sighting, 'kind' | 'rule'> {
  tag: string;
  shown: string;
}

/** The line around a mask. Any long run with a digit is cut short, in case it is a secret that nothing recognised. */
function contextAt(text: string, start: number, end: number): string {
  const shorten = (part: string): string =>
    part.replace(/[\w+=-]{20,}/g, (run) => (/\d/.test(run) ? `${run.slice(0, SHOWN_START)}…` : run));
  const before = shorten(text.slice(Math.max(0, start - 400), start).replace(/^.*\n/s, '')).trimStart();
  const after = shorten(text.slice(end, end + 400).replace(/\n.*/s, '')).trimEnd();
  const left = before.length > BEFORE ? `…${before.slice(-BEFORE)}` : before;
  const right = after.length > AFTER ? `${after.slice(0, AFTER)}…` : after;
  return (left + text.slice(start, end) + right).replace(/\s+/g, ' ').replace(/[\p{Cs}\p{Cf}]/gu, '');
}

/** What a policy masks in the part of these sessions that it shares, and what it may have missed. */
export function audit(sessions: Session[], policy: Policy): Audit[] {
  const values: Value[] = [];
  const byText = new Map<string, Value>();
  const tagOf = (kind: Sighting['kind'], rule: string, text: string): string => {
    const identity = kind === 'email' || rule === 'Your text' ? text.toLowerCase() : text;
    let value = byText.get(identity);
    if (!value) {
      const shown = kind === 'look-alike' ? `${text.slice(0, SHOWN_START)}…[${text.length} characters]` : MASKS[kind];
      value = { kind, rule, shown, tag: `[masked:\ue000${values.length}]` };
      values.push(value);
      byText.set(identity, value);
    } else if (value.rule === SEEN_ELSEWHERE) value.rule = rule;
    return value.tag;
  };
  const findUnmasked = except(exceptionsOf(policy.rules), findLookAlikes);

  /** The text as it may be shown, and where each value stands in it. */
  function read(tagged: string): { text: string; places: { value: Value; start: number }[] } {
    const plain = plainText(tagged);
    const found: Finding[] = [];
    findUnmasked(plain, found);
    const places: { value: Value; start: number }[] = [];
    let growth = 0;
    const text = withMasks(plain, found, ({ rule }, value) => tagOf('look-alike', rule, value)).replace(
      TAG,
      (tag, number: string, index: number) => {
        const value = values[Number(number)];
        if (!value) return tag;
        places.push({ value, start: index + growth });
        growth += value.shown.length - tag.length;
        return value.shown;
      },
    );
    return { text, places };
  }

  // Counts from an earlier masking are not what this one would do.
  const fresh = sessions.map((session) => ({ ...session, masked: null }));
  const masked = disclose(fresh, { ...policy, audience: 'others' }, ({ kind, rule }, value) =>
    tagOf(kind, rule, plainText(value)),
  );
  return masked.map((session) => {
    const seen = new Map<Value, { steps: Set<string>; elsewhere: Set<'details' | 'files'>; context: string }>();
    const search = (part: object, where: { step: string } | 'details' | 'files'): void =>
      eachString(part, (tagged) => {
        const { text, places } = read(tagged);
        for (const { value, start } of places) {
          const entry = seen.get(value) ?? { steps: new Set(), elsewhere: new Set(), context: value.shown };
          seen.set(value, entry);
          if (entry.context === value.shown) entry.context = contextAt(text, start, start + value.shown.length);
          if (typeof where === 'object') entry.steps.add(where.step);
          else entry.elsewhere.add(where);
        }
      });
    for (const event of flatten(session.events)) search({ ...event, events: [] }, event);
    search(session.changes, 'files');
    search({ ...session, events: [], changes: [] }, 'details');
    const sightings = [...seen].map(([{ kind, rule }, { steps, elsewhere, context }]) => ({
      kind,
      rule,
      steps: [...steps].sort(compareSteps),
      elsewhere: [...elsewhere],
      context,
    }));
    // A shortened title can end inside a tag.
    const title = read(session.title).text.replace(/\ue000\d*/g, '');
    const changes = session.changes.map((change) => ({ ...change, path: read(change.path).text }));
    return { session: { ...session, title, changes }, sightings };
  });
}
