import { stemmer } from 'stemmer';

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Too common to be taken for the start of a longer word. */
export const SMALLEST = setOf(`
  a an and are as at be by did do does for from how i in is it of on or that the this to was we what when where why with`);

/** Words that shape a question, and say nothing of its subject. Apostrophes are left out. */
export const FILLER = setOf(`${[...SMALLEST].join(' ')}
  about again already also am any because been being but can cant could couldnt didnt doesnt doing dont even ever had
  has have having here if im into isnt its ive just me might my no not our please really should shouldnt so some still
  such than their them then there these they those though too us very wasnt were weve whats whether which while who
  will wont would wouldnt you your
  为什么 什么 怎么 如何 哪里 我们 是否 这个 那个 なぜ どうして です ます`);

/** Words of asking and of everyday talk. Sessions seldom use some of them, but that does not make them the subject. */
export const VAGUE = setOf(`
  actually all anything ask asked came cause caused causes causing come decide decided decision end ended everything
  exactly find found get gets getting give go going got happen happened happens keep kept know let made make makes
  making mean meant mention mentioned need needed needs nothing once one out put reason remember said say says
  something supposed take talk talked tell thing things think time told took tried try up use used uses using want
  wanted way went`);

export const ASKS = /^\s*(?:why|what|when|where|which|who|how|did|does|is|was|were)\s/i;

/** A question about the user's own words. */
export const ASKS_FOR_REQUEST = /\b(?:did I (?:say|tell|ask)|I (?:said|told|asked))\b/i;

/** A shorter start of a word belongs to too many others. */
const SHORTEST_ROOT = 4;

const isEnglish = (word: string): boolean => /^[a-z]+$/.test(word);

/** How the words with this one's stem start: `citat` for `citations`, `quer` for `query`. The word is in lower case. */
export function rootOf(word: string): string {
  // Porter's rules write a final y as i.
  let root = isEnglish(word) ? stemmer(word).replace(/i$/, '') : word;
  while (!word.startsWith(root)) root = root.slice(0, -1);
  return root.length < SHORTEST_ROOT ? word : root;
}

/** What is left of `removed`, `updating` or `caches` had a final e. */
const LOST_ITS_E = /(?:[cuvz]|[^s]s|[^n]g|ang|[^aeioulr]l|[^aeiou](?:at|[aiu]r|[iou]d|ut|in|[iu]l)|^.[aeiou]ch)$/;

/** The word without its ending, in the spelling that keeps its stem. */
function baseOf(word: string): string {
  if (/..ie[sd]$/.test(word)) return `${word.slice(0, -3)}y`;
  const bare = word.replace(/(?:(?<=ss|x|[cs]h)es|(?<!e)ed|ing)$/, '');
  const undoubled = bare.replace(/([bgmnprt])\1$/, '$1');
  const endsInE = LOST_ITS_E.test(bare) ? [`${bare}e`] : [];
  const spellings = bare === word ? [word.replace(/(?<![su])s$/, '')] : [...endsInE, undoubled, `${bare}e`];
  return spellings.find((each) => each.length > 2 && stemmer(each) === stemmer(word)) ?? word;
}

/** A word's other forms: `query`, `queried` and `querying` for `queries`. One that is no word costs only a look-up. */
export function inflectionsOf(word: string): string[] {
  if (!isEnglish(word)) return [];
  const base = baseOf(word);
  const withI = base.replace(/(?<=[^aeiou])y$/, 'ie');
  const doubled = base.replace(/^[^aeiou]+[aeiou]([^aeiouwxy])$/, '$&$1');
  const forms = [
    base,
    /(?:s|x|[cs]h)$/.test(base) ? `${base}es` : `${withI}s`,
    withI.endsWith('e') ? `${withI}d` : `${doubled}ed`,
    `${doubled.replace(/(?<!e)e$/, '')}ing`,
  ];
  return forms.filter((form) => form !== word);
}
