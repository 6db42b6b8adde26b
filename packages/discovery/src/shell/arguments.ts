import type { Program, Word } from './parse/program.ts';

export const valuesOf = ({ args }: Program): string[] => args.map(({ value }) => value);

/** The arguments that are neither options nor the values of those that `valued` matches. */
export const operandsOf = (values: string[], valued: RegExp): string[] =>
  values.filter((value, index) => !value.startsWith('-') && !valued.test(values[index - 1] ?? ''));

/** The values of the options that `name` matches, given as `--name value` or `--name=value`. */
export function optionValues(values: string[], name: RegExp): string[] {
  return values.flatMap((value, index) => {
    const sign = value.indexOf('=');
    if (sign > 0) return name.test(value.slice(0, sign)) ? value.slice(sign + 1) : [];
    return name.test(value) ? (values[index + 1] ?? []) : [];
  });
}

/** Matches any of these patterns, which are separated by white space, as a whole word. */
export const anyOf = (patterns: string): RegExp => new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|')})$`);

/** As `operandsOf`, but as words, and with all that follows `--`. */
export function operandWords(args: Word[], valued = /^$/): Word[] {
  const end = args.findIndex(({ value }) => value === '--');
  return args.filter(({ value }, index) =>
    end >= 0 && index >= end
      ? index > end
      : !value.startsWith('-') && !(index && valued.test(args[index - 1]?.value ?? '')),
  );
}
