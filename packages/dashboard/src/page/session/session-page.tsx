import { messageOf, oneLine } from '@vibe-replay/model';
import { isPaused } from '@vibe-replay/viewer/comments/typing.ts';
import { Icon } from '@vibe-replay/viewer/controls/icon.tsx';
import { useSession } from '@vibe-replay/viewer/data/context.ts';
import { App } from '@vibe-replay/viewer/shell/app.tsx';
import { followLinks } from '@vibe-replay/viewer/shell/route.ts';
import { type JSX, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { address, hrefOf } from '../address.ts';
import { isRunning } from '../dates.ts';
import { Alert, Blank } from '../notices.tsx';
import { lost, revision } from '../server.ts';
import { ExportMenu } from './export-menu.tsx';
import { lagging, servedReplay } from './served-replay.ts';

const BACK = 'Back to the dashboard';
const GONE = 'This session is no longer on disk. Steps that were not loaded yet cannot be shown.';

const wayBack = (): string => hrefOf({ session: '', page: address.value.page });

function Lead(): JSX.Element {
  const { title, updatedAt } = useSession().entry.header;
  useEffect(() => {
    document.title = `${oneLine(title, 200)} · vibe-replay`;
  }, [title]);
  return (
    <>
      <a class="icon-button way-back" href={wayBack()} aria-label={BACK} title={BACK}>
        <Icon name="previous" />
      </a>
      {isRunning(updatedAt) && !lost.value && (
        <span class="badge running live">{isPaused.value ? 'Paused' : 'Live'}</span>
      )}
    </>
  );
}

const Notice = (): JSX.Element => <Alert text={lost.value ?? (revision.value === null ? GONE : lagging.value)} />;

export async function showSession(session: string, root: HTMLElement): Promise<void> {
  root.classList.add('served');
  followLinks();
  render(
    <main class="vacant late">
      <h1>Reading the session…</h1>
    </main>,
    root,
  );
  try {
    const replay = await servedReplay(session);
    render(<App replay={replay} lead={<Lead />} tools={<ExportMenu session={session} />} notice={<Notice />} />, root);
  } catch (error) {
    render(
      <main>
        <h1 class="unseen">vibe-replay</h1>
        <Blank icon="warning" title="This session cannot be opened">
          <p>{messageOf(error)}</p>
          <a href={wayBack()}>{BACK}</a>
        </Blank>
      </main>,
      root,
    );
  }
}
