// The MCP server over a heavy user's home, through the official client.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { COMMAND, median, runNode, show, verdict, WORK } from './measure.js';

const OWN = join(WORK, 'mcp');
/** A rare word, an identifier, and words that nearly every generated session has. */
const QUERIES = ['ENDMARKER', 'SessionHookController', 'error', 'session hook'];
const ROUNDS = 15;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

export async function benchMcp(home) {
  rmSync(OWN, { recursive: true, force: true });
  const client = new Client({ name: 'bench', version: '1' });
  const env = { HOME: home, USERPROFILE: home, VIBE_REPLAY_HOME: OWN };
  const transport = new StdioClientTransport({ command: process.execPath, args: [COMMAND, 'mcp'], env, cwd: WORK });
  const search = (input) => timed(() => client.callTool({ name: 'search_conversations', arguments: input }));
  try {
    const handshake = await timed(() => client.connect(transport).then(() => client.listTools()));
    const first = await search({ query: QUERIES[0] });
    let [last, indexedMs] = [first, first.ms];
    while (last.result.isError) {
      if (!last.result.content[0].text.includes('still being indexed')) throw new Error(last.result.content[0].text);
      last = await search({ query: QUERIES[0] });
      indexedMs += last.ms;
    }
    const samples = new Map([...QUERIES, 'node -e 0'].map((name) => [name, []]));
    for (let round = 0; round < ROUNDS; round++) {
      for (const query of QUERIES) samples.get(query).push((await search({ query })).ms);
      samples.get('node -e 0').push(runNode(['-e', '0']).ms);
    }
    const warm = Object.fromEntries([...samples].map(([name, times]) => [name, { ms: median(times) }]));
    console.log('\nThe MCP server on a heavy home');
    show({
      'start, handshake and tools/list': handshake,
      'first answer, cold': first,
      'first results, cold': { ms: indexedMs },
      'likePattern that nothing has': await search({ likePattern: '%no_such%text%' }),
      ...warm,
    });
    for (const query of QUERIES) verdict(`"${query}" against node -e 0`, warm[query].ms / warm['node -e 0'].ms, 2, '×');
  } finally {
    await client.close();
  }
}
