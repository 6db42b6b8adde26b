import { grouped } from '@vibe-replay/model';
import { entriesOf } from '@vibe-replay/platform';
import { folderTitles, type LeafTitle } from './header.ts';
import { isAgentFile, sessionOfAgent } from './locate.ts';

/** What client 2.0 kept for a session in the other files of its folder. Sessions that are found together share one look. */
export class Neighbours {
  private leafTitles: LeafTitle[] | undefined;
  private agents: Map<string | undefined, string[]> | undefined;

  constructor(private readonly folder: string) {}

  titles(): LeafTitle[] {
    this.leafTitles ??= folderTitles(this.folder);
    return this.leafTitles;
  }

  agentFiles(sessionId: string): string[] {
    this.agents ??= grouped(entriesOf(this.folder).filter(isAgentFile), sessionOfAgent);
    return this.agents.get(sessionId) ?? [];
  }
}
