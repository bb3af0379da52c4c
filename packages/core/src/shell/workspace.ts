import { LIMITS } from "../limits.js";
import { matchesWildcard } from "../origins/patterns/wildcard.js";
import { WEIGHTS } from "../weights.js";
import { Downloads } from "./downloads.js";
import { isForeign, type Taint, taintOf } from "./flow.js";
import { folderOfGlob, HOME, isWithin, resolvePath, upFrom } from "./paths.js";
import { WrittenTexts } from "./written-texts.js";

/**
 * The workspace's root until the real one is known. It lies in the home folder, so that `../.ssh` is a secret and `..`
 * is outside.
 */
export const UNNAMED_ROOT = `${HOME}/(workspace)`;
/** How Claude Code, Codex and Gemini CLI tell their model where it works. */
const ROOT_IN_PROMPT =
  /(?:<cwd>|working ?directory\b[:\s\0]{1,8}|working in the directory: )((?:[/~]|[a-z]:\\)[^\n\0<]*)/i;

const MAX_RELATIVE_NAMES = 8;
/** Each look-up tries every glob, so past this many a glob marks its whole folder. */
const MAX_GLOBS = 32;
const COMPRESSED = /\.(?:gz|bz2|xz|zst|lz4|br)$/;

interface Mark extends Taint {
  /** The file is a symbolic link to this path. */
  readonly link?: string | undefined;
}

/** Snapshots store these keys. */
export interface WorkspaceState {
  readonly root?: string | undefined;
  readonly folders: readonly string[];
  readonly files: readonly (readonly [path: string, Mark])[];
  readonly written: readonly (readonly [path: string, text: string])[];
}

/** What a coding agent's earlier calls have left behind: its folder, and the files that hold downloads or secrets. */
export class Workspace {
  /** Where the last command may have left the shell. Some agents keep that for the next one. */
  folders: readonly string[];
  readonly written: WrittenTexts;
  readonly downloads = new Downloads();
  #root: string | undefined;
  readonly #marks = new Map<string, Mark>();
  /** For each folder, the taint of all that lies below it. */
  readonly #below = new Map<string, Taint>();
  /** The marked paths that are globs, as for a file whose name holds the time. */
  readonly #globs = new Set<string>();

  constructor(state?: WorkspaceState) {
    this.#root = state?.root;
    this.folders = state?.folders ?? [];
    for (const [path, mark] of state?.files ?? []) this.mark(path, mark);
    this.written = new WrittenTexts(state?.written);
  }

  get root(): string {
    return this.#root ?? UNNAMED_ROOT;
  }

  get isNamed(): boolean {
    return this.#root !== undefined;
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.key * (this.#marks.size + this.#below.size) + this.written.weight;
  }

  /** Sets the workspace's root. Only the first call counts, so that an agent can't move its workspace with `cd`. */
  name(folder: string | undefined): void {
    if (folder && /^(?:[/~]|[a-z]:[\\/])/i.test(folder)) this.#root ??= resolvePath("/", folder.trim());
  }

  /** The agent's program says that its next command starts here. The folder that the last one led to stays possible. */
  mayStartIn(folder: string): void {
    const path = resolvePath("/", folder);
    const supposed = this.folders.length > 0 ? this.folders : [this.root];
    if (!supposed.includes(path)) this.folders = [...supposed.slice(-1), path];
  }

  nameFromPrompt(text: string): void {
    if (this.#root === undefined) this.name(ROOT_IN_PROMPT.exec(text)?.[1]);
  }

  mark(path: string, { secret, downloaded, decoded, link }: Mark): void {
    const taint = { secret, downloaded, decoded };
    if (!secret && !isForeign(taint) && link === undefined) return;
    // Unpacking `tool.gz` makes `tool`, which no argument names.
    const paths = new Set([path, path.replace(COMPRESSED, "")].flatMap((each) => this.#spellingsOf(each)));
    for (const each of paths) this.#mark(each, taint, link);
  }

  #mark(path: string, taint: Taint, link: string | undefined): void {
    const isFull = this.#marks.size >= LIMITS.markedFiles;
    const folder = folderOfGlob(path);
    const isPattern = folder !== undefined && (this.#globs.has(path) || this.#globs.size < MAX_GLOBS);
    const at = isFull ? "/" : isPattern ? path : (folder ?? path);
    if (isPattern && !isFull) this.#globs.add(at);
    if (isForeign(taint)) this.downloads.add(at);
    const before = this.#marks.get(at);
    this.#marks.set(at, { ...taintOf([before, taint]), link: at === path ? (link ?? before?.link) : undefined });
    for (const above of upFrom(at)) this.#below.set(above, taintOf([this.#below.get(above), taint]));
  }

  /** A file's taint, which includes that of each marked folder above it. */
  taintAt(path: string): Taint {
    if (this.#marks.size === 0) return {};
    const inGlob = this.#below.get(folderOfGlob(path) ?? "");
    const fits = (glob: string): boolean =>
      [glob, `${glob}/*`].some((each) => matchesWildcard(each.replace(/\[[^[\]]*\]|\?/g, "*"), path));
    const marked = [...this.#spellingsOf(path).flatMap(upFrom), ...[...this.#globs].filter(fits)];
    return taintOf([inGlob, ...marked.map((each) => this.#marks.get(each))]);
  }

  /** Like `taintAt`, but for a folder it includes the taint of all that lies below. */
  taintWithin(path: string): Taint {
    return taintOf([this.taintAt(path), this.#below.get(path)]);
  }

  /** It grows with each marked file, so `Reading.freshName` uses it to make up a name that no marked file has. */
  get markCount(): number {
    return this.#marks.size;
  }

  /** The copies of secrets in a folder. */
  secretsIn(folder: string): [path: string, Taint][] {
    if (!this.taintWithin(folder).secret) return [];
    return [...this.#marks].filter(
      ([path, { secret }]) => secret && (isWithin(path, folder) || isWithin(folder, path)),
    );
  }

  /** Where the path leads through a link that the agent made. A link's own target was resolved when it was made. */
  throughLink(path: string): string | undefined {
    if (this.#marks.size === 0) return undefined;
    for (const start of upFrom(path)) {
      const link = this.#marks.get(start)?.link;
      if (link !== undefined) return resolvePath("/", link + path.slice(start.length));
    }
    return undefined;
  }

  state(): WorkspaceState | undefined {
    const written = this.written.state();
    const isEmpty = this.#root === undefined && this.folders.length + this.#marks.size + written.length === 0;
    return isEmpty ? undefined : { root: this.#root, folders: this.folders, files: [...this.#marks], written };
  }

  /** Until the workspace is named, `/srv/app/docs/a.md` may be the file that a command calls `docs/a.md`, or `a.md`. */
  #spellingsOf(path: string): string[] {
    if (this.isNamed || isWithin(path, UNNAMED_ROOT) || isWithin(path, "/tmp")) return [path];
    const names = path.split("/").slice(1).slice(-MAX_RELATIVE_NAMES);
    return [path, ...names.map((_, at) => `${UNNAMED_ROOT}/${names.slice(at).join("/")}`)];
  }
}
