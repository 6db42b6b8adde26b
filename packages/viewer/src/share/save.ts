import { messageOf, plural, type Session } from '@vibe-replay/model';
import { base64Of, partName, writeReplay } from '@vibe-replay/replay-file';
import type { ReplayData } from '../data/replay-data.ts';
import { download } from '../shell/download.ts';
import { toast } from '../shell/toast.tsx';
import type { Copy } from './copy.ts';

async function gzip(pieces: string[]): Promise<string> {
  const stream = new Response(pieces.join('')).body?.pipeThrough(new CompressionStream('gzip'));
  return base64Of(new Uint8Array(await new Response(stream).arrayBuffer()));
}

const textOf = (id: string): string => document.getElementById(id)?.textContent ?? '';

/** Writes every part afresh from the model. Only the viewer and the grammars are taken over from this page. */
async function pageOf(sessions: Session[], { part, cipher, offlineViewer }: ReplayData): Promise<string[]> {
  const policy = document.querySelector<HTMLMetaElement>('meta[http-equiv=Content-Security-Policy]')?.content;
  const pieces: string[] = [];
  for await (const piece of writeReplay(sessions, {
    viewer: { script: textOf('viewer'), styles: textOf('styles') },
    scriptHash: /'sha256-([^']+)'/.exec(policy ?? '')?.[1] ?? '',
    ...(await offlineViewer?.()),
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
    const sessions = (await copy.loadWhole()).map((whole, number) => copy.resultOf(whole, number));
    const lost = sessions.reduce(
      (sum, { comments }, number) => sum + copy.comments.of(number).length - comments.length,
      0,
    );
    download(
      copy.comments.drafts.value.length ? 'replay-commented.html' : 'replay-copy.html',
      await pageOf(sessions, copy.replay),
    );
    const remarks = [
      copy.replay.cipher && 'under the same passphrase',
      lost > 0 && `without ${plural(lost, 'comment')} on steps that it leaves out`,
    ];
    toast(['Saved a copy', ...remarks].filter(Boolean).join(', '));
  } catch (error) {
    toast(`No copy was saved. ${messageOf(error)}`);
  }
}
