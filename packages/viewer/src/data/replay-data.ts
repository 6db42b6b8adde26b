import type { Cipher, Manifest, WriterTools } from '@vibe-replay/replay-file';

/** All that the views know of where a replay comes from: this page, or a server. */
export interface ReplayData {
  manifest: Manifest;
  /** Set if the replay is encrypted, as all that is saved from it must then be. */
  cipher?: Cipher;
  /** The cipher of another file under the same passphrase. */
  cipherFor?(parameters: string): Promise<Cipher>;
  /** Set where the session is on this machine, and commands can name it by its id. */
  isServed?: boolean;
  /** A part's base64, as soon as it has arrived. */
  part(name: string): Promise<string>;
  /** The offline viewer for a saved copy, where this page is not one. */
  offlineViewer?(): Promise<Pick<WriterTools, 'viewer' | 'scriptHash'>>;
  /** Calls `show` whenever a running session has changed `manifest` and the parts. Gives a function that stops it. */
  follow?(show: () => Promise<void>): () => void;
}

/** Names a replay in the browser's storage, however many steps it has. An encrypted one goes by its public salt. */
export const identityOf = ({ cipher, manifest }: ReplayData): string =>
  cipher?.parameters ?? manifest.sessions.map(({ header }) => header.id).join(' ');
