import type { JSX } from 'preact';
import { Dialog } from '../controls/dialog.tsx';

export const KEYS: [keys: string, action: string][] = [
  ['1 2 3 4', 'Overview, Replay, Changes, Insights'],
  ['j k', 'Next or previous step, or file'],
  ['J K', 'Next or previous task, or turn of the only one'],
  ['t T', 'Next or previous trouble, or step worth a look'],
  ['Home End', 'First or last step'],
  ['f', 'Next filter'],
  ['Enter', 'Open or fold the step'],
  ['Space', 'Play or pause'],
  ['- +', 'Slower or faster'],
  ['/', 'Search, folded text included'],
  ['c', 'Comment on the step'],
  ['x', 'Leave the step out of a saved copy'],
  ['r', 'Continue from the step in Claude Code'],
  ['y', 'Copy a link to the step'],
  ['?', 'This list'],
  ['Esc', 'Close'],
];

export const Help = ({ keys: all = KEYS, onClose }: { keys?: typeof KEYS; onClose(): void }): JSX.Element => (
  <Dialog title="Keys" onClose={onClose}>
    <dl class="keys">
      {all.map(([keys, action]) => (
        <div key={keys}>
          <dt>
            {keys.split(' ').map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{action}</dd>
        </div>
      ))}
    </dl>
  </Dialog>
);
