import { join } from 'node:path';
import { assistant, removeScratch, scratch, tool, user, writeFiles } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { idOf, numbersOf, repository, serverAt, sessionFile } from '../testing.ts';

afterAll(removeScratch);

const CART = 'export const totalInCents = (items) => items.reduce(addPrice, 0);\n';
const TAX = 'export const taxInCents = (total) => Math.round(total * TAX_RATE);\n';
const BLOG = 'export const renderArticleList = (posts) => posts.map(renderArticle);\n';

/** Two projects with a file of the same name. The server starts in neither, unless it is told to. */
async function world(startsInShop = false) {
  const [shop, blog] = [repository(), repository()];
  const write = ({ root }, name, content) => tool('Write', { file_path: join(root, name), content });
  const home = scratch({
    ...sessionFile(
      1,
      [
        user('Add up the cart'),
        assistant('Cents avoid drift.'),
        write(shop, 'src/cart.js', CART),
        write(shop, 'tax.js', TAX),
      ],
      shop.root,
    ),
    ...sessionFile(
      4,
      [user('Explain the voucher'), tool('Read', { file_path: join(shop.root, 'src/cart.js') })],
      shop.root,
    ),
    ...sessionFile(5, [user('List the articles'), write(blog, 'src/cart.js', BLOG)], blog.root),
  });
  const hashes = {
    cart: shop.commit(1, 'Add the cart', { 'src/cart.js': CART }),
    tax: shop.commit(2, 'Add tax', { 'tax.js': TAX }),
    byHand: shop.commit(4, 'Write a readme', { 'README.md': 'A shop that somebody wrote about by hand\n' }),
    blog: blog.commit(5, 'List articles', { 'src/cart.js': BLOG }),
  };
  return { shop, blog, hashes, ...(await serverAt(home, startsInShop ? { cwd: shop.root } : {})) };
}

const commitsOf = ({ commits }) => commits.map(({ commit }) => commit);

test("a short hash is found in the sessions' projects, and time alone links nothing", async () => {
  const { call, refusal, hashes, shop } = await world();
  expect(await call('get_commit_conversations', { commitHash: hashes.cart.slice(0, 7) })).toMatchObject({
    repository: shop.root,
    conversations: [{ conversationId: idOf(1), step: '3', commit: hashes.cart, prompt: { text: 'Add up the cart' } }],
  });
  expect((await call('get_commit_conversations', { commitHash: hashes.byHand })).conversations).toEqual([]);
  expect((await call('get_commit_conversations', { commitHash: hashes.cart, source: 'cursor' })).conversations).toEqual(
    [],
  );
  expect(await refusal('get_commit_conversations', { commitHash: 'abcdef123' })).toContain('There is no commit');
});

test('why finds the repository by the path, projectPath or its own folder, and does not choose among several', async () => {
  const { call, refusal, shop, blog } = await world();
  const linked = async (input) => numbersOf((await call('why', input)).links);
  expect(await linked({ target: `${shop.root}/src/cart.js:1` })).toEqual([1]);
  expect(await linked({ target: 'tax.js:1' })).toEqual([1]);
  expect(await linked({ target: 'src/cart.js', projectPath: blog.root })).toEqual([5]);
  expect(await linked({ target: 'HEAD~2..HEAD', projectPath: shop.root })).toEqual([1]);
  expect(await refusal('why', { target: 'src/cart.js:1' })).toContain('several repositories');
  expect(await refusal('why', { target: 'tax.js:9' })).toContain('has no line 9');
  expect(await refusal('why', { target: 'HEAD', projectPath: scratch() })).toContain('No git repository');
  const { links } = await (await world(true)).call('why', { target: 'src/cart.js:1' });
  expect(links).toMatchObject([{ conversationId: idOf(1), reasoning: { text: 'Cents avoid drift.' } }]);
});

test('commits are listed by conversation, project and file, in pages', async () => {
  const { call, pages, hashes, blog } = await world();
  const listed = async (input) => commitsOf(await call('list_conversation_commits', input));
  expect(await listed({ conversationId: '1111' })).toEqual([hashes.tax, hashes.cart]);
  expect(await listed({ projectPath: blog.root })).toEqual([hashes.blog]);
  expect(await listed({ filePath: 'tax.js' })).toEqual([hashes.tax]);
  const all = await pages('list_conversation_commits', { limit: 2 });
  expect(all.map((text) => commitsOf(JSON.parse(text)))).toEqual([[hashes.blog, hashes.tax], [hashes.cart]]);
});

test("a file's context tells direct from indirect, and leaves out its namesake in another project", async () => {
  const { call, hashes } = await world(true);
  const { conversations, commits } = await call('get_file_context', { filePath: 'src/cart.js' });
  expect(conversations).toMatchObject([
    { conversationId: idOf(1), relevance: 'direct' },
    { conversationId: idOf(4), relevance: 'indirect' },
  ]);
  expect(commits).toMatchObject([
    { commit: hashes.cart, relevance: 'direct' },
    { commit: hashes.tax, relevance: 'indirect' },
  ]);
  const narrowed = await call('get_file_context', { filePath: 'cart.js', keywords: ['voucher', 'zebra'], limit: 1 });
  expect(narrowed.conversations).toMatchObject([{ matches: [{ excerpt: 'Explain the voucher' }] }]);
});

test('a manual link is kept with its files and confidence, and found from both ends', async () => {
  const { call, refusal, hashes } = await world();
  const pair = { conversationId: '4444', commitHash: hashes.byHand.slice(0, 8) };
  await call('link_conversation_commit', { ...pair, matchedFiles: ['README.md'], confidence: 0.8 });
  expect((await call('get_commit_conversations', { commitHash: hashes.byHand })).conversations).toMatchObject([
    { conversationId: idOf(4), evidence: 'manual', confidence: 0.8, files: ['README.md'] },
  ]);
  expect(commitsOf(await call('list_conversation_commits', { conversationId: '4' }))).toEqual([hashes.byHand]);
  expect(await refusal('link_conversation_commit', { ...pair, commitHash: '--all' })).toContain('There is no commit');
});

test('a piece of a masked name cannot be confirmed through commits or their files', async () => {
  const shop = repository();
  const records = [
    user('Add up the cart'),
    tool('Write', { file_path: join(shop.root, 'zorblax-cart.js'), content: CART }),
  ];
  const home = scratch(sessionFile(1, records, shop.root));
  writeFiles(home, { '.config/vibe-replay/config.json': JSON.stringify({ redact: { literals: ['zorblax'] } }) });
  const hash = shop.commit(1, 'Add the cart for zorblax', { 'zorblax-cart.js': CART });
  const { call, refusal } = await serverAt(home, { cwd: shop.root });
  const commitsWith = async (filePath) => commitsOf(await call('list_conversation_commits', { filePath }));
  expect(await commitsWith('*cart*')).toEqual([hash]);
  expect(await commitsWith(join(shop.root, 'zorblax-cart.js'))).toEqual([hash]);
  expect(await commitsWith('*zorb*')).toEqual([]);
  for (const search of ['HEAD^{/zorb}', ':/zorb|x', 'HEAD..:/zorb|x']) {
    expect(await refusal('why', { target: search })).toContain('by its message');
    expect(await refusal('get_commit_conversations', { commitHash: search })).toContain('by its message');
    expect(await refusal('review', { range: search })).toContain('by its message');
  }
});
