export interface ExportOptions {
  /** The folder that holds the built viewer and its grammars. */
  assets: string;
  onEvents?(count: number): void;
}
