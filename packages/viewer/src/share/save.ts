import { messageOf, plural, type Session } from '@vibe-replay/model';
import { writePage } from '@vibe-replay/replay-file';
import { download } from '../controls/download.tsx';
import { toast } from '../controls/toast.tsx';
import { partsOf } from '../data/derive.ts';
import type { Contents } from '../data/derive.worker.ts';
import type { ReplayData } from '../data/replay-data.ts';
import type { Copy } from './copy.ts';

const textOf = (id: string): string => document.getElementById(id)?.textContent ?? '';

/** The viewer is taken over from this page. */
async function pageOf(contents: Contents, replay: ReplayData): Promise<string[]> {
  const policy = document.querySelector<HTMLMetaElement>('meta[http-equiv=Content-Security-Policy]')?.content;
  const pieces: string[] = [];
  const tools = {
    viewer: { script: textOf('viewer'), styles: textOf('styles') },
    scriptHash: /'sha256-([^']+)'/.exec(policy ?? '')?.[1] ?? '',
    ...(await replay.offlineViewer?.()),
    cipher: replay.cipher,
  };
  const parts = await partsOf(contents, replay);
  for await (const piece of writePage(parts, tools, contents.addition?.summary)) pieces.push(piece);
  return pieces;
}

export const nameOfCopy = ({ comments, attachment }: Copy): string =>
  `${attachment?.name ?? 'replay'}-${comments.hasDrafts() ? 'commented' : 'copy'}.html`;

/** Says how many comments a file with these sessions lacks. Empty if none. */
export function lostComments({ comments }: Copy, sessions: Session[]): string {
  const lost = sessions.reduce(
    (sum, kept, number) => sum + comments.of(number).length + comments.homelessOf(number).length - kept.comments.length,
    0,
  );
  return lost > 0 ? `without ${plural(lost, 'comment')} on steps that it leaves out` : '';
}

export async function saveCopy(copy: Copy): Promise<void> {
  copy.addTypedMask();
  try {
    await copy.comments.addTyped();
    const sessions = (await copy.loadResults()).map(({ session, fault }) => {
      if (fault) throw new Error(fault);
      return session;
    });
    const remarks = [copy.replay.cipher && 'under the same passphrase', lostComments(copy, sessions)].filter(Boolean);
    const page = await pageOf(await copy.contentsOf(sessions), copy.replay);
    if (download(nameOfCopy(copy), page, remarks.length ? `It is ${remarks.join(', ')}.` : ''))
      toast(['Saved a copy', ...remarks].join(', '));
  } catch (error) {
    toast(`No copy was saved. ${messageOf(error)}`);
  }
}
