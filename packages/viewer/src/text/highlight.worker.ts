import { createJavaScriptRegexEngine } from '@shikijs/engine-javascript';
import { codeToTokensBase, createShikiPrimitive, type LanguageRegistration } from '@shikijs/primitive';
import { inflate } from '../data/inflate.ts';
import { answerCalls } from '../data/worker-calls.ts';
import type { Stretch } from './line.ts';

export interface HighlightRequest {
  code: string;
  language: string;
  /** Gzipped, in base64. */
  grammar: string;
}

/** Scopes by the class that the stylesheet colours, so that one pass serves both themes. */
const CLASSES = Object.entries({
  plain: 'keyword.operator, meta.template.expression, meta.embedded, string.unquoted.argument, variable.other.constant',
  comment: 'comment, punctuation.definition.comment, markup.quote',
  keyword:
    'keyword, storage, keyword.operator.word, keyword.operator.new, keyword.operator.expression, variable.language',
  string: 'string, markup.inline.raw, markup.inserted',
  constant: 'constant, support.constant, support.type.property-name, entity.other.attribute-name',
  name: 'entity.name.function, support.function, entity.name.command, entity.name.tag, markup.heading',
  type: 'entity.name.type, entity.name.class, support.class, support.type, entity.other.inherited-class, markup.deleted',
});

/** Shiki gives back colours, so each class stands in as one. */
const colourOf = (index: number): string => `#00000${index}`;

const shiki = createShikiPrimitive({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  langs: [],
  themes: [
    {
      name: 'classes',
      fg: colourOf(0),
      bg: '#ffffff',
      settings: CLASSES.map(([, scopes], index) => ({
        scope: scopes.split(', '),
        settings: { foreground: colourOf(index) },
      })),
    },
  ],
});

answerCalls(async ({ code, language, grammar }: HighlightRequest): Promise<Stretch[][]> => {
  if (!shiki.getLoadedLanguages().includes(language))
    shiki.loadLanguageSync(await inflate<LanguageRegistration>(grammar));
  // The first lines compile the grammar, which can take longer than the default time limit.
  const options = { lang: language, theme: 'classes', tokenizeMaxLineLength: 1000, tokenizeTimeLimit: 5000 };
  return codeToTokensBase(shiki, code, options).map((tokens) => {
    let end = 0;
    return tokens.flatMap(({ content, color }) => {
      const start = end;
      end += content.length;
      const index = Number(color?.at(-1));
      return index > 0 ? [{ start, end, className: `syntax-${CLASSES[index]?.[0]}` }] : [];
    });
  });
});
