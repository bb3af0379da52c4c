import { append } from "../../../core/src/index.js";
import { isListable } from "../learn/listable.js";
import type { UsedValue } from "./lesson.js";

/** These hold everyone's files or the system's, so only a folder further down says where an agent works. */
const SHARED_ROOT =
  /^(?:\/(?:home|Users)\/[^/]+|[A-Za-z]:\/Users\/[^/]+|~|\/(?:root|var|usr|opt|srv|mnt|media|Volumes|Library))(?=\/|$)/i;
const SYSTEM =
  /^(?:\/(?:etc|bin|sbin|lib|boot|dev|proc|sys|system)|[A-Za-z]:\/Windows)(?:\/|$)|\/\.|[*{}]|^\/(?:home|Users)\/?$/i;

/** A model puts paths together, so they rarely recur. Several in one folder make it a folder that the agent works in. */
export function foldersOf<Use extends UsedValue>(needed: readonly Use[]): { pattern: string; uses: Use[] }[] {
  const byTop = new Map<string, Use[]>();
  for (const use of needed) {
    const top = topFolderOf(use);
    if (top !== undefined) append(byTop, top, use);
  }
  return [...byTop.values()].flatMap((uses) => {
    const [first = [], ...others] = [...new Set(uses.map(pathOf))].map((path) => path.split("/"));
    const differs = first.findIndex((name, at) => others.some((other) => other[at] !== name));
    const folder = first.slice(0, differs < 0 ? undefined : differs).join("/");
    return others.length > 0 && isListable("path", { text: folder }) ? { pattern: `${folder}/**`, uses } : [];
  });
}

function pathOf({ value: { text } }: UsedValue): string {
  return (/^[A-Za-z]:\\/.test(text) ? text.replaceAll("\\", "/") : text).replace(/\/$/, "");
}

/** Undefined for a value that is no path, or lies where no agent should be given a whole folder. */
export function topFolderOf(use: UsedValue): string | undefined {
  const path = pathOf(use);
  if (use.value.key !== undefined || SYSTEM.test(path)) return undefined;
  // As in `src/app.ts`, or a repository's `acme/site`.
  if (/^[\w-]+\//.test(path)) return path.slice(0, path.indexOf("/"));
  const root = SHARED_ROOT.exec(path)?.[0] ?? /^[A-Za-z]:/.exec(path)?.[0] ?? "";
  const [name] = /^\/[^/]+/.exec(path.slice(root.length)) ?? [];
  return name && root + name;
}
