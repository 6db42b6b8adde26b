import type { Session } from '../../session/types.ts';
import { relativePath } from '../../text/paths.ts';
import type { Finding } from './rows.ts';

export const sensitiveFiles = ({ changes, project }: Session): Finding[] =>
  changes
    .filter(({ path }) => /\.github[\\/]workflows[\\/]/.test(path))
    .flatMap(({ path, steps }) =>
      steps.map((step) => ({ step, kind: 'sensitive-file', text: `Changed CI: ${relativePath(path, project)}` })),
    );
