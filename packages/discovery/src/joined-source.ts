import type { Source } from './source.ts';

/** One assistant that has kept its sessions in two ways. */
export const joined = (first: Source, second: Source): Pick<Source, 'find' | 'open'> => ({
  async find(context) {
    const [a, b] = [await first.find(context), await second.find(context)];
    return {
      listings: [...a.listings, ...b.listings],
      places: [...a.places, ...b.places],
      skipped: [...a.skipped, ...b.skipped],
    };
  },
  open: async (path, context) => (await first.open(path, context)) ?? second.open(path, context),
});
