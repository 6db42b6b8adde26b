import { messageOf, plural } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Choice } from '../controls/choice.tsx';
import { NOT_COPIED, wasCopied } from '../controls/copy.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { Icon } from '../controls/icon.tsx';
import { useSession } from '../data/context.ts';
import { useCopy } from './copy.ts';
import { type Handoff, handoffAt, installCommand, needsCopy } from './handoff.ts';
import { SaveButton } from './save-button.tsx';

/** The registry's `TARGETS`, the default first. A page cannot load the assistants, so the build fills this in. */
declare const HAND_OFF_TARGETS: { id: string; name: string }[];
const TARGETS = HAND_OFF_TARGETS.map(({ id, name }): [string, string] => [id, name]);

/** Says beside itself how it went, since a toast would be behind the dialog. */
function CopyRow({ label, text }: { label: string; text: string }): JSX.Element {
  const [status, setStatus] = useState('');
  useEffect(() => setStatus(''), [text]);
  const copy = async (): Promise<void> => setStatus((await wasCopied(text)) ? 'Copied' : NOT_COPIED);
  return (
    <p class="copy-row">
      <button type="button" class="button" onClick={copy}>
        <Icon name="copy" /> {label}
      </button>
      <span class="muted" role="status">
        {status}
      </span>
    </p>
  );
}

function Brief({ brief, laterComments }: Handoff): JSX.Element {
  return (
    <section>
      <h3>In any assistant</h3>
      <p>
        Paste a brief: the goal, decisions, changes, checks, what is still open and unanswered comments.
        {laterComments > 0 && ` It leaves out ${plural(laterComments, 'comment')} on later steps.`}
      </p>
      <CopyRow label="Copy the brief" text={brief} />
      <details>
        <summary>Read the brief</summary>
        <textarea class="field" aria-label="Brief" rows={10} readOnly value={brief} />
      </details>
    </section>
  );
}

function Install({ lastStep }: Handoff): JSX.Element {
  const copy = useCopy();
  const { id } = useSession().entry.header;
  const [target, setTarget] = useState(TARGETS[0]?.[0] ?? '');
  const command = installCommand(copy, id, lastStep, target);
  const savesCopy = needsCopy(copy);
  const { isServed } = copy.replay;
  return (
    <section>
      <h3>With the whole conversation</h3>
      <Choice label="Assistant" options={TARGETS} value={target} onChange={setTarget} />
      <p>
        {savesCopy
          ? `Save a copy${copy.isEdited.value ? ', without what you masked or left out,' : ' of this page'} into your checkout of the project, and run this there.`
          : `Run this${isServed ? '' : ' in your checkout of the project'}.`}{' '}
        It installs the session, and prints how to resume it.
      </p>
      {savesCopy && <SaveButton staysOpen />}
      <code>{command}</code>
      <CopyRow label="Copy the command" text={command} />
      {!isServed && (
        <p class="caption">
          To get vibe-replay, ask whoever made this page for its repository, and follow the README there. The npm
          package of that name is another project.
        </p>
      )}
    </section>
  );
}

export function ContinueDialog({ step, onClose }: { step: string; onClose(): void }): JSX.Element {
  const copy = useCopy();
  const { number } = useSession();
  const [handoff, setHandoff] = useState<Handoff | string>('Reading the whole session…');
  useEffect(() => {
    handoffAt(copy, number, step).catch(messageOf).then(setHandoff);
  }, [copy, number, step]);
  return (
    <Dialog title="Continue from here" onClose={onClose}>
      {typeof handoff === 'string' ? (
        <p role="status">{handoff}</p>
      ) : (
        <div class="continue">
          <p>
            {handoff.reason} This hands over the session <strong>up to step {handoff.lastStep}</strong>, and rewinds
            none of your files. Read someone else’s session first: it becomes context for an agent with access to them.
          </p>
          <Brief {...handoff} />
          <Install {...handoff} />
        </div>
      )}
    </Dialog>
  );
}
