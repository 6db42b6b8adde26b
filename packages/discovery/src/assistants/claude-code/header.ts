import { basename, dirname } from 'node:path';
import { type Fields, fields, grouped, parseJson, string } from '@vibe-replay/model';
import { entriesOf, headOf, readRecords, readSideJson, stampOf, statOf } from '@vibe-replay/platform';
import { agentIdOf, isAgentFile, metaFileOf, sessionFolderOf, sessionOfAgent, transcriptsIn } from './locate.ts';

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A title that an older client wrote for the conversation that ends at `leaf`, often into another file. */
export type LeafTitle = [leaf: string, title: string];

/** What a transcript says about the session as a whole. Listing and reading share this. */
export class Header {
  sessionId: string | null = null;
  cwd: string | null = null;
  branch: string | null = null;
  reportedCostUsd: number | null = null;
  copyOf: string | null = null;
  continuedIn: string | null = null;
  private isInBackground = false;
  readonly leafTitles: LeafTitle[] = [];
  private readonly origins = new Set<string>();
  private customTitle: string | null = null;
  private aiTitle: string | null = null;

  constructor(private readonly path: string) {}

  add(record: Fields): void {
    switch (record.type) {
      case 'custom-title':
        this.customTitle = string(record.customTitle);
        return;
      case 'ai-title':
        this.aiTitle = string(record.aiTitle);
        return;
      case 'summary':
        this.leafTitles.push([string(record.leafUuid) ?? '', string(record.summary) ?? '']);
        return;
      case 'relocated':
        this.cwd = string(record.relocatedCwd) || this.cwd;
        return;
      case 'continued-in':
        this.continuedIn = string(record.continuedInSessionId);
        return;
      case 'cost-state': {
        const total = record.totalCostUSD;
        this.reportedCostUsd = typeof total === 'number' && total > 0 && !record.hasUnknownModelCost ? total : null;
        return;
      }
      case 'user':
      case 'assistant': {
        this.sessionId = string(record.sessionId) ?? this.sessionId;
        this.isInBackground ||= record.sessionKind === 'bg';
        this.cwd ??= string(record.cwd);
        if (record.entrypoint === 'cursor-migrated') this.copyOf ||= string(fields(record.copiedFrom).id) ?? '';
        this.branch = string(record.gitBranch) || this.branch;
        const origin = string(fields(record.forkedFrom).sessionId ?? record.requestSessionId ?? record.sessionId);
        if (origin) this.origins.add(origin);
      }
    }
  }

  /** The client knows a session by its file name. A renamed copy still has the id in its records. */
  get id(): string {
    if (isAgentFile(this.path)) return agentIdOf(this.path);
    const name = basename(this.path, '.jsonl');
    return UUID.test(name) ? name : (this.sessionId ?? name);
  }

  get forkOf(): string | null {
    const named = [...this.origins].findLast((origin) => origin !== this.sessionId);
    return named ?? (this.isInBackground ? predecessorOf(this.path, this.id) : null);
  }

  get title(): string | null {
    if (isAgentFile(this.path)) return string(readSideJson(metaFileOf(this.path)).description) || null;
    const beside = (): string | null => string(readSideJson(titleFileOf(this.path)).customTitle);
    return this.customTitle || beside() || this.aiTitle || null;
  }
}

const CLOSING_BYTES = 16 * 1024;

/** A session that is sent to the background goes on in a copy. Only the old file says so, near its end. */
function predecessorOf(path: string, id: string): string | null {
  for (const other of transcriptsIn(dirname(path)).filter((each) => each !== path && !isAgentFile(each))) {
    const start = Math.max(0, (statOf(other)?.size ?? 0) - CLOSING_BYTES);
    try {
      for (const { record } of readRecords(other, { isRecord: (value) => 'type' in value, start }))
        if (record?.continuedInSessionId === id) return basename(other, '.jsonl');
    } catch {
      // Listing reports an unreadable file. It must not cost this session too.
    }
  }
  return null;
}

export const titleFileOf = (path: string): string => `${sessionFolderOf(path)}/custom-title.json`;

/** Every untitled session of a folder asks about all the others, so each file is looked at once. */
const openings = new Map<string, { stamp: string; titles: LeafTitle[] }>();

function titlesOpening(path: string): LeafTitle[] {
  const [known, stamp] = [openings.get(path), stampOf(path)];
  if (known?.stamp === stamp) return known.titles;
  const [header, head] = [new Header(path), headOf(path)];
  for (const line of head.includes('"summary"') ? head.split('\n') : [])
    if (line.includes('"summary"')) header.add(fields(parseJson(line)));
  openings.set(path, { stamp, titles: header.leafTitles });
  return header.leafTitles;
}

/** The titles that open the files of a project's folder. */
export const folderTitles = (folder: string): LeafTitle[] =>
  entriesOf(folder).flatMap((path) => (path.endsWith('.jsonl') && !isAgentFile(path) ? titlesOpening(path) : []));

/** The title whose leaf comes last among a session's lines. */
export function titleByLeaf(titles: LeafTitle[], uuids: Iterable<string>): string | null {
  const byLeaf = new Map(titles);
  let title: string | null = null;
  for (const uuid of byLeaf.size ? uuids : []) title = byLeaf.get(uuid) || title;
  return title;
}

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
