import type { Session } from '../../session/types.ts';
import { type Attention, rowsOf } from './rows.ts';
import { sensitiveFiles } from './sensitive-files.ts';

/** Worth a look, most serious first. */
export const attentionOf = (session: Session): Attention[] => rowsOf(sensitiveFiles(session));
