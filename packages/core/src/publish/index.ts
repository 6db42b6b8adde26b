export { isGitLab, pagesAddress } from './address.ts';
export { type Base, fetchBase, pathIn, siteOn } from './branch.ts';
export { type Destination, type DestinationOptions, destinationOf } from './destination.ts';
export { pushReplays } from './push.ts';
export { chooseInRepository } from './repository.ts';
