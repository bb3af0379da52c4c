import { LIMITS } from "../limits.js";
import { WEIGHTS } from "../weights.js";

/** Separates the versions of a file. `add` keeps it out of their text. */
const BETWEEN = "\0";
const MAX_FILE_CHARACTERS = 60_000;

/**
 * What the agent has written to files, in case it runs one. A file's earlier versions stay, because the call that would
 * have replaced one may have been stopped, or skipped by an `if`.
 */
export class WrittenTexts {
  readonly #byPath = new Map<string, string>();
  #characters = 0;

  constructor(state: readonly (readonly [path: string, text: string])[] = []) {
    for (const [path, text] of state) this.#keep(path, text);
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.character * this.#characters;
  }

  /** The oldest first. */
  versionsOf(path: string): string[] {
    return this.#byPath.get(path)?.split(BETWEEN) ?? [];
  }

  add(path: string, text: string): void {
    const version = text.replaceAll(BETWEEN, " ").slice(0, MAX_FILE_CHARACTERS);
    const versions = [...this.versionsOf(path).filter((each) => !version.startsWith(each)), version];
    let length = versions.join(BETWEEN).length;
    while (length > MAX_FILE_CHARACTERS) length -= (versions.shift()?.length ?? 0) + 1;
    this.#keep(path, versions.join(BETWEEN));
  }

  state(): [path: string, text: string][] {
    return [...this.#byPath];
  }

  /** The files that were written longest ago are dropped for room. */
  #keep(path: string, text: string): void {
    this.#forget(path);
    this.#byPath.set(path, text);
    this.#characters += path.length + text.length;
    for (const oldest of this.#byPath.keys()) {
      if (this.#characters <= LIMITS.writtenCharacters) break;
      this.#forget(oldest);
    }
  }

  #forget(path: string): void {
    const text = this.#byPath.get(path);
    if (text !== undefined) this.#characters -= path.length + text.length;
    this.#byPath.delete(path);
  }
}
