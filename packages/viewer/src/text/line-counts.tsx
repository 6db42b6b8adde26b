import { formatNumber, type LineCounts } from '@vibe-replay/model';
import type { JSX } from 'preact';

export const Counts = ({ lines: { added, removed } }: { lines: LineCounts }): JSX.Element => (
  <span class="counts">
    {added > 0 && <span class="passed">+{formatNumber(added)}</span>}{' '}
    {removed > 0 && <span class="failed">−{formatNumber(removed)}</span>}
  </span>
);
