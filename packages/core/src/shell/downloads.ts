import { append } from "../collections.js";
import type { PathList } from "./path-list.js";
import { upFrom } from "./paths.js";

/** The files and folders that were downloaded or decoded. Each command is checked against them, so they are indexed. */
export class Downloads {
  readonly #paths: string[] = [];
  readonly #places = new Map<string, number>();
  readonly #byName = new Map<string, string[]>();
  /** Those among the first `looked` that the list may have. */
  #listed: { readonly list: PathList; readonly paths: string[]; looked: number } | undefined;

  get size(): number {
    return this.#paths.length;
  }

  add(path: string): void {
    if (this.#places.has(path)) return;
    this.#places.set(path, this.#paths.length);
    this.#paths.push(path);
    append(this.#byName, nameOf(path), path);
  }

  endingWith(name: string): string[] {
    return this.#byName.get(nameOf(name))?.filter((path) => path.endsWith(`/${name}`)) ?? [];
  }

  /** Those that the list may have, and those that are one of the paths or a folder above one. The earliest come first. */
  listedOrAbove(list: PathList, paths: readonly string[]): string[] {
    if (this.#listed?.list !== list) this.#listed = { list, paths: [], looked: 0 };
    for (const path of this.#paths.slice(this.#listed.looked)) if (list.mayHave(path)) this.#listed.paths.push(path);
    this.#listed.looked = this.#paths.length;
    const above = paths.flatMap(upFrom).filter((path) => this.#places.has(path));
    const placeOf = (path: string): number => this.#places.get(path) ?? 0;
    return [...new Set([...this.#listed.paths, ...above])].sort((a, b) => placeOf(a) - placeOf(b));
  }
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
