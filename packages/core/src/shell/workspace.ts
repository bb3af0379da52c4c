import { LIMITS } from "../limits.js";
import { WEIGHTS } from "../weights.js";
import { isForeign, type Taint, taintOf } from "./flow.js";
import { folderOfGlob, HOME, isWithin, resolvePath, upFrom } from "./paths.js";

/** Where the workspace is taken to be until something names it. So `../.ssh` is a secret, and `..` is outside. */
const UNNAMED_ROOT = `${HOME}/(workspace)`;
/** How Claude Code, Codex and Gemini CLI tell their model where it works. */
const ROOT_IN_PROMPT =
  /(?:<cwd>|working ?directory\b[:\s\0]{1,8}|working in the directory: )((?:[/~]|[a-z]:\\)[^\n\0<]*)/i;

const MAX_RELATIVE_NAMES = 8;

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
  #root: string | undefined;
  readonly #marks = new Map<string, Mark>();
  /** For each folder, the taint of all that lies below it. */
  readonly #below = new Map<string, Taint>();
  readonly #written = new Map<string, string>();
  #writtenCharacters = 0;

  constructor(state?: WorkspaceState) {
    this.#root = state?.root;
    this.folders = state?.folders ?? [];
    for (const [path, mark] of state?.files ?? []) this.mark(path, mark);
    for (const [path, text] of state?.written ?? []) this.noteText(path, text);
  }

  get root(): string {
    return this.#root ?? UNNAMED_ROOT;
  }

  get isNamed(): boolean {
    return this.#root !== undefined;
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.key * (this.#marks.size + this.#below.size) + WEIGHTS.character * this.#writtenCharacters;
  }

  /** The first name counts, so that an agent can't move its workspace by changing its folder. */
  name(folder: string | undefined): void {
    if (folder && /^(?:[/~]|[a-z]:[\\/])/i.test(folder)) this.#root ??= resolvePath("/", folder.trim());
  }

  nameFromPrompt(text: string): void {
    if (this.#root === undefined) this.name(ROOT_IN_PROMPT.exec(text)?.[1]);
  }

  mark(path: string, { secret, downloaded, decoded, link }: Mark): void {
    const taint = { secret, downloaded, decoded };
    if (!secret && !isForeign(taint) && link === undefined) return;
    for (const each of this.#spellingsOf(path)) this.#mark(each, taint, link);
  }

  #mark(path: string, taint: Taint, link: string | undefined): void {
    const isFull = this.#marks.size >= LIMITS.markedFiles;
    const at = isFull ? "/" : (folderOfGlob(path) ?? path);
    const before = this.#marks.get(at);
    this.#marks.set(at, { ...taintOf([before, taint]), link: at === path ? (link ?? before?.link) : undefined });
    for (const folder of upFrom(at)) this.#below.set(folder, taintOf([this.#below.get(folder), taint]));
  }

  /** Of the file itself, which has that of each folder above it. */
  taintAt(path: string): Taint {
    if (this.#marks.size === 0) return {};
    const inGlob = this.#below.get(folderOfGlob(path) ?? "");
    return taintOf([
      inGlob,
      ...this.#spellingsOf(path)
        .flatMap(upFrom)
        .map((each) => this.#marks.get(each)),
    ]);
  }

  /** Of a file, or of a folder with all that it holds. */
  taintWithin(path: string): Taint {
    return taintOf([this.taintAt(path), this.#below.get(path)]);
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

  textAt(path: string): string | undefined {
    return this.#written.get(path);
  }

  /** Keeps what the agent wrote to a file. The oldest are dropped for room. */
  noteText(path: string, text: string): void {
    this.#forgetText(path);
    this.#written.set(path, text);
    this.#writtenCharacters += path.length + text.length;
    for (const oldest of this.#written.keys()) {
      if (this.#writtenCharacters <= LIMITS.writtenCharacters) break;
      this.#forgetText(oldest);
    }
  }

  state(): WorkspaceState | undefined {
    const isEmpty = this.#root === undefined && this.folders.length + this.#marks.size + this.#written.size === 0;
    return isEmpty
      ? undefined
      : { root: this.#root, folders: this.folders, files: [...this.#marks], written: [...this.#written] };
  }

  /** Until the workspace is named, `/srv/app/docs/a.md` may be the file that a command calls `docs/a.md`, or `a.md`. */
  #spellingsOf(path: string): string[] {
    if (this.isNamed || isWithin(path, UNNAMED_ROOT) || isWithin(path, "/tmp")) return [path];
    const names = path.split("/").slice(1).slice(-MAX_RELATIVE_NAMES);
    return [path, ...names.map((_, at) => `${UNNAMED_ROOT}/${names.slice(at).join("/")}`)];
  }

  #forgetText(path: string): void {
    const text = this.#written.get(path);
    if (text !== undefined) this.#writtenCharacters -= path.length + text.length;
    this.#written.delete(path);
  }
}
