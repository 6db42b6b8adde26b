import { commandText, mainStep } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { copyText } from '../controls/copy.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Icon } from '../controls/icon.tsx';
import { useSession } from '../data/context.ts';
import { useCopy } from './copy.ts';
import { nameOfCopy } from './save.ts';
import { SaveButton } from './save-button.tsx';

/** This page as a path: where it lies, or the name under which it would be downloaded. */
function ownPath(): string {
  const path = location.pathname.replace(
    /(?:%[0-9a-f]{2})+/gi,
    (run) => new URLSearchParams(`_=${run}`).get('_') ?? run,
  );
  return location.protocol === 'file:'
    ? path.replace(/^\/(?=[A-Za-z]:)/, '')
    : `./${/[^/]+\.html$/.exec(path)?.[0] ?? 'replay.html'}`;
}

export function ContinueDialog({ step, onClose }: { step: string; onClose(): void }): JSX.Element {
  const { replay, entry } = useSession();
  const { id } = entry.header;
  const last = mainStep(step);
  const copy = useCopy();
  // The original holds what the reader removed, and a command must not name what they masked.
  const isEdited = copy.isEdited.value;
  const path = isEdited ? `./${nameOfCopy(copy)}` : ownPath();
  const session =
    replay.isServed && !isEdited
      ? [id]
      : [path, ...(replay.manifest.sessions.length > 1 ? ['--session', id] : []), '--cwd', '.'];
  const command = commandText([
    'vibe-replay',
    'export',
    ...session,
    '--format',
    'claude-jsonl',
    '--steps',
    `1-${last}`,
    '--install',
  ]);
  return (
    <Dialog title="Continue from here" onClose={onClose}>
      <div class="continue">
        <p>
          This installs the session up to step {last} in Claude Code, and prints how to resume it.{' '}
          {isEdited &&
            'To go on without what you masked or left out, save a copy into your checkout of the project, and run the command there.'}
          {!isEdited &&
            !replay.isServed &&
            `${location.protocol === 'file:' ? 'Run' : 'Download this page, then run'} it in your checkout of the project.`}{' '}
          Your files are not rewound.
        </p>
        {isEdited && <SaveButton staysOpen />}
        <code>{command}</code>
        <p class="muted">
          A session from someone else becomes context for an agent with access to your files. Read it first.
        </p>
        <button type="button" class="button" onClick={() => copyText(command)}>
          <Icon name="copy" /> Copy the command
        </button>
      </div>
    </Dialog>
  );
}
