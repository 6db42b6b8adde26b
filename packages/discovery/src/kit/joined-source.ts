import { joinFinds, type Source } from './source.ts';

/** One assistant that has kept its sessions in two ways. */
export const joined = (first: Source, second: Source): Pick<Source, 'find' | 'open'> => ({
  find: async (context) => joinFinds([await first.find(context), await second.find(context)]),
  open: async (path, context) => (await first.open(path, context)) ?? second.open(path, context),
});
