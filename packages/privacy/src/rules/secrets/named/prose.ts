import { isGibberish } from '../../finding.ts';
import { lineBefore } from '../patterns.ts';
import { isNoWord, isPassphrase, isSecretLiteral } from '../values.ts';
import { type Form, groupAt } from './assignments.ts';

/** In quotes, or up to a space and without the sentence's punctuation. */
const VALUE = String.raw`(?:"([^"\n]+)"|'([^'\n]+)'|\x60([^\x60\n]+)\x60|“([^”\n]+)”|\*\*([^\s*]+)\*\*|([!#-&(-_a-~]*[!#-&*+\-/-9=@-_a-~]))`;
/** `for the staging database`, `de la base`. */
const WHOSE = String.raw`(?:(?: generated| created)? (?:for|of|on|to|in|at|für|von|de|du|del|para|do|da|voor|для|от)(?: [^\s:]{1,40}){1,6}?)?`;
const IS = `(?:is|was|are|(?:should|will|would|must) be|to|as|ist|lautet|est|c'est|es|é|è|är|to jest|-|–|—|->|→)`;
const STILL = '(?: (?:now|still|just|always|currently|actually|simply|set to|changed to|reset to))?';

const STATED = new RegExp(
  `(?:${WHOSE}(?:(?: has been| was)?(?: (?:re)?set| changed)? ${IS}${STILL} ?:?| ?:|'s) | ?(?:は|是|为|為|는|은) ?[:：]? ?)${VALUE}`,
  'dy',
);
const ADJACENT = new RegExp(` ${VALUE}`, 'dy');
/** `use … as the password`. */
const VALUE_FIRST = /(?:^|\s)["'`]?([^\s"'`]+)["'`]? (?:as|is|for) (?:the|my|our|a|its) (?:\w+ )?$/d;

/** A plain word is taken for a password only where the sentence ends with it, and it describes no state. */
const DESCRIBES =
  /(?:ed|ing|ly|ble|ive|ous|ory|ary|ent|ant|al|ic|en|less|ful)$|^(?:blank|short|long|right|fine|good|safe|there|here|below|above|secret|private|plaintext|unique|random|complex|simple|stale|enough|again|sent|kept|lost|gone|case-\w+)$/;

/** The rest of a sentence that ends in a colon, then a line that holds one long value. */
const ANNOUNCED = / [a-z][a-z ]{0,60}:[ \t]*(?:\r?\n[ \t]*){1,2}([!-~]{12,})(?=\r?\n|$)/dy;

/** `Use the following password to sign in:`, with the password on a line of its own. */
export const announced: Form = (text, name) => {
  const piece = name.kind === 'password' && groupAt(text, name.end, ANNOUNCED);
  return piece && /^[A-Za-z\d]+$/.test(piece.text) && isGibberish(piece.text) ? [piece] : undefined;
};

/** A secret that a sentence states: `the password for staging is …`, `log in with password …`. */
export const stated: Form = (text, name) => {
  if (/[_.]|[a-z][A-Z]/.test(name.text) && !/^[A-Z\d_]+$/.test(name.text)) return;
  // A product, not a field.
  if (/^\d/.test(name.text)) return;
  // `user ann, pass …`
  const isShortForm =
    /^p(?:ass|w)$/i.test(name.text) &&
    /\b(?:user(?:name)?|login|my|the|root|admin)\b/i.test(lineBefore(text, name.start).slice(-40));
  const statement = groupAt(text, name.end, STATED);
  const piece = statement ?? groupAt(text, name.end, ADJACENT);
  const isSecret = (value: string): boolean =>
    (name.kind === 'password' || name.kind === 'pin' || isShortForm || (value.length >= 16 && isGibberish(value))) &&
    isSecretLiteral(name.text, value) &&
    !/^[\w.$@]+[([]|^@[A-Z]|^[a-z_]+=|^\d{1,3}(?:[-+]\d*)?[a-z-]*$|^[(<{[]|^[a-z_]+\.[A-Za-z_]\w*$(?<!\d\d)/.test(
      value,
    );
  if (piece && isSecret(piece.text)) {
    const { text: value, start } = piece;
    const isMarked = /[\d!@#$%^&*+]/.test(value.replace(/!$/, '')) || isGibberish(value);
    if (name.kind === 'pin' ? statement : isNoWord(value) && isMarked && value.length >= 5) return [piece];
    if (statement && name.kind === 'password') {
      const lead = text.slice(name.end, start);
      // After a bare colon, joined words are a type: `password: SecretString`.
      const isJoinedWords =
        lead !== ': ' && /^\w{12,}$/.test(value) && /[a-z][A-Z]/.test(value) && !/pass/i.test(value);
      if (/["'“]$/.test(lead) || isPassphrase(value) || isJoinedWords) return [piece];
      const endsSentence = /^(?:[.,]?(?:\n|$)|[.,] )/.test(text.slice(start + value.length, start + value.length + 2));
      const isCondition = /\b(?:if|when|whether|unless|that|no|a)\b/i.test(lineBefore(text, name.start).slice(-30));
      if (
        / is:? `?$/.test(lead) &&
        /^[a-z]{7,}$/.test(value) &&
        (endsSentence || lead.endsWith('`')) &&
        !isCondition &&
        !DESCRIBES.test(value)
      )
        return [piece];
    }
  }
  if (name.kind === 'vague' || text[name.start - 1] !== ' ') return;
  const before = lineBefore(text, name.start);
  const span = / (?:the|my|our|a|its) (?:\w+ )?$/.test(before.slice(-24)) && VALUE_FIRST.exec(before)?.indices?.[1];
  const value = span ? before.slice(...span) : '';
  if (span && value.length >= 6 && /\d/.test(value) && isNoWord(value) && isSecret(value))
    return [{ text: value, start: name.start - before.length + span[0] }];
};
