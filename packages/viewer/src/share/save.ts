import { messageOf } from '@vibe-replay/model';
import { base64Of, partName, writeReplay } from '@vibe-replay/replay-file';
import { download } from '../shell/download.ts';
import { toast } from '../shell/toast.tsx';
import type { Copy } from './copy.ts';

async function gzip(text: string): Promise<string> {
  const stream = new Response(text).body?.pipeThrough(new CompressionStream('gzip'));
  return base64Of(new Uint8Array(await new Response(stream).arrayBuffer()));
}

const textOf = (id: string): string => document.getElementById(id)?.textContent ?? '';

/** Writes every part afresh from the model. Only the viewer and the grammars are taken over from this page. */
async function pageOf(copy: Copy): Promise<string[]> {
  const { part, cipher } = copy.replay;
  const sessions = (await copy.loadWhole()).map((whole, number) => copy.resultOf(whole, number));
  const policy = document.querySelector<HTMLMetaElement>('meta[http-equiv=Content-Security-Policy]')?.content;
  const pieces: string[] = [];
  for await (const piece of writeReplay(sessions, {
    viewer: { script: textOf('viewer'), styles: textOf('styles') },
    scriptHash: /'sha256-([^']+)'/.exec(policy ?? '')?.[1] ?? '',
    gzip,
    // Masking can change a file's extension, and with it the language.
    grammar: (language) => part(partName.grammar(language)).catch(() => ''),
    cipher,
  }))
    pieces.push(piece);
  return pieces;
}

export async function saveCopy(copy: Copy): Promise<void> {
  try {
    download(copy.comments.drafts.value.length ? 'replay-commented.html' : 'replay-copy.html', await pageOf(copy));
    toast(copy.replay.cipher ? 'Saved a copy, under the same passphrase' : 'Saved a copy');
  } catch (error) {
    toast(`No copy was saved. ${messageOf(error)}`);
  }
}
