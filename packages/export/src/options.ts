export interface ExportOptions {
  /** The folder that holds the built viewer and its grammars. */
  assets: string;
  /** Encrypts a replay. */
  passphrase?: string;
  onEvents?(count: number): void;
}
