import type { JSX } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { Dialog } from '../controls/dialog.tsx';
import { TabIndex, useSession } from '../data/context.ts';

function Picture({ id, label }: { id: string; label: string }): JSX.Element | null {
  const session = useSession();
  const tabIndex = useContext(TabIndex);
  const url = session.image(id).value;
  const [enlarged, setEnlarged] = useState(false);
  useEffect(() => void session.loadImage(id).catch(session.report), [session, id]);
  if (!url) return null;
  return (
    <>
      <button type="button" class="picture" title="Enlarge" tabIndex={tabIndex} onClick={() => setEnlarged(true)}>
        <img src={url} alt={label} />
      </button>
      {enlarged && (
        <Dialog title={label} onClose={() => setEnlarged(false)}>
          <img class="enlarged" src={url} alt="" />
        </Dialog>
      )}
    </>
  );
}

export const Images = ({ ids }: { ids: string[] }): JSX.Element | null =>
  ids.length ? (
    <div class="pictures">
      {ids.map((id, index) => (
        <Picture key={index} id={id} label={`Image ${index + 1}`} />
      ))}
    </div>
  ) : null;
