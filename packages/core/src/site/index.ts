export { chooseForSite } from './choose.ts';
export { addToIndex, entriesIn, siteIn } from './folder.ts';
export { type Page, pageOfReview, pagesOf, type Site, type SiteOptions } from './page.ts';
export { maskAgain } from './secrets.ts';
export { type Reason, updateSite } from './update.ts';
