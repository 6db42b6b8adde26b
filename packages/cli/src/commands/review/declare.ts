import { DECRYPT, type Declaration } from '../options.ts';

export function declareReview(program: Declaration): void {
  const formats = ['html', 'summary', 'brief', 'markdown', 'json'];
  program
    .command('review')
    .summary("show a branch's diff, with the conversation behind every line")
    .description("show git's diff, with the conversation behind every added line")
    .argument('[RANGE]', 'A..B, one commit, or a review that was written earlier (default: this branch)')
    .choice('-f, --format <FORMAT>', 'what to write (default: by the extension of -o, else html)', formats)
    .optionUnless('format', '--json', 'the same as --format json')
    .option('-o, --output <FILE>', 'a file, or - for standard output (default: review.html; standard output for text)')
    .option('-t, --title <TEXT>', 'the title to show')
    .inRepository()
    .masking()
    .locking()
    .optionUnless('encrypt', '--decrypt', DECRYPT)
    .option('--no-open', 'do not open the review in a browser')
    .examples([
      ['review', 'this branch, since it left the default branch'],
      ['review HEAD~3..HEAD', 'a range'],
      ['review d65686e', 'a commit, or all that a merge brought'],
      ['review --format summary', 'a pull request description'],
      ['review review.html --json', "read a teammate's review"],
    ])
    .action(async (range, options) => (await import('./review.ts')).review(range, options));
}
