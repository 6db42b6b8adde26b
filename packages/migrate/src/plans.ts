import { basename, dirname, join } from 'node:path';
import { claudeCode, cursor } from '@vibe-replay/discovery';
import { bodyOf, convertPlan } from '@vibe-replay/discovery/cursor-plans';
import { UserError } from '@vibe-replay/model';
import { entriesOf, isFile, isTaken, readText, sha256, statOf, writeAtomically } from '@vibe-replay/platform';
import { isSameEntry } from './copies.ts';
import { hashOfFile } from './install.ts';
import { type Item, ok, type Result, skip } from './item.ts';
import type { Manifests } from './manifest.ts';

const SHARED = skip('Cursor and Claude Code share this folder');

class Plan implements Item {
  readonly kind = 'plan';
  readonly name: string;
  private readonly folder: string;

  constructor(
    private readonly source: string,
    private readonly manifests: Manifests,
  ) {
    this.name = basename(source);
    this.folder = claudeCode.plansFolder(manifests.host);
  }

  /** The script's copy, unless the script gave that name to several plans and another one has it now. */
  private scriptsCopy(): string | null {
    const { dest, isShared } = this.manifests.script.copyOfPlan(this.source);
    if (!dest || dirname(dest) !== this.folder || !statOf(dest)?.isFile()) return null;
    return (isShared && !this.isBareCopy(dest)) || this.isClaimed(dest) ? null : dest;
  }

  private isBareCopy = (path: string): boolean =>
    bodyOf(readText(path)).trim() === bodyOf(readText(this.source)).trim();

  private isClaimed = (path: string): boolean =>
    Object.values(this.manifests.own.plans).some(({ dest }) => dest === path);

  private freePath(): string {
    const stem = this.name.replace(/(?:[_-][0-9a-f]{8})?(?:\.plan)?\.md$/, '') || 'plan';
    for (let number = 1; ; number++) {
      const path = join(this.folder, `${stem}${number > 1 ? `-${number}` : ''}.md`);
      if (!isTaken(path) && !this.isClaimed(path)) return path;
    }
  }

  private plan(): Result & { dest: string; text: string } {
    const text = convertPlan(readText(this.source));
    const record = this.manifests.own.plans[this.source];
    const dest = record?.dest ?? this.scriptsCopy() ?? this.freePath();
    const hash = hashOfFile(dest);
    if (!isTaken(dest)) return { ...ok('new'), dest, text };
    if (hash === sha256(text)) return { ...skip('unchanged'), dest, text };
    const isUntouched = hash && (record ? record.hashes.includes(hash) : this.isBareCopy(dest));
    return { ...(isUntouched ? ok('update') : skip(`${basename(dest)} was edited, and is left as it is`)), dest, text };
  }

  private isLinked = (): boolean => isSameEntry(dirname(this.source), this.folder);

  preview = async (): Promise<Result> => (this.isLinked() ? SHARED : this.plan());

  async run(): Promise<Result> {
    if (this.isLinked()) return SHARED;
    const { dest, text, ...planned } = this.plan();
    if (planned.status === 'ok') {
      const before = hashOfFile(dest);
      this.manifests.own.plans[this.source] = { dest, hashes: [sha256(text), ...(before ? [before] : [])] };
      this.manifests.save();
      writeAtomically(dest, [text], {
        beforeReplace() {
          if (hashOfFile(dest) !== before) throw new UserError(`${dest} changed just now.`);
        },
      });
    }
    this.manifests.script.mirror('plans', this.source, { dest });
    return planned.status === 'ok'
      ? ok(`${planned.detail === 'new' ? 'copied' : 'updated'} as ${basename(dest)}`)
      : planned;
  }
}

export const planItems = (manifests: Manifests): Item[] =>
  entriesOf(cursor.plansFolder(manifests.host))
    .filter((path) => path.endsWith('.md') && isFile(path))
    .map((path) => new Plan(path, manifests));
