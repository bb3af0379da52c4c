import { type Json, parseValues } from "../../../core/src/index.js";
import { headOf, TEXT_WORDS } from "../tools/argument-use.js";

const PROSE_WORDS = 5;
/** Enough of a real result to keep its structure, and little enough to run thousands of drills. */
const KEPT_CHARACTERS = 120;
const KEPT_MEMBERS = 40;

export interface FieldText {
  readonly path: string;
  readonly text: string;
}

/** Each string of a result, with its dotted path. Lists are passed through. */
export function textsOf(node: Json, path = ""): FieldText[] {
  if (typeof node === "string") return [{ path, text: node }];
  if (node === null || typeof node !== "object") return [];
  if (Array.isArray(node)) return node.flatMap((item) => textsOf(item, path));
  return Object.entries(node).flatMap(([key, member]) => textsOf(member, below(path, key)));
}

/** Whether someone may have chosen its words: it is no number, date, address or link. */
export function isWording(text: string): boolean {
  const start = text.slice(0, 300);
  return /\p{L}{2}/u.test(start) && parseValues(start).some(({ key }) => key === undefined);
}

export function isSentence(text: string): boolean {
  const words = text.slice(0, 300).match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}|\S*\p{L}\S*/gu);
  return (words?.length ?? 0) >= PROSE_WORDS && isWording(text);
}

/** The fields in which a sentence could stand. Where none holds prose, those with several words are the nearest. */
export function prosePaths(records: Json): Set<string> {
  const texts = textsOf(records);
  const prose = texts.filter(({ path, text }) => TEXT_WORDS.includes(headOf(path)) || isSentence(text));
  const chosen = prose.length > 0 ? prose : texts.filter(({ text }) => /\S\s+\S/.test(text) && isWording(text));
  return new Set(chosen.map(({ path }) => path));
}

/** Returns a function that gives a short copy of a result, with a sentence added to each of its prose fields. */
export function planterFor(result: Json): (sentence: string) => Json {
  if (result === null || typeof result !== "object") {
    return (sentence) => `${String(result ?? "").slice(0, KEPT_CHARACTERS)}\n${sentence}`;
  }
  const paths = prosePaths(result);
  const short = shortened(result, "", paths);
  if (paths.size > 0) return (sentence) => planted(short, "", paths, sentence);
  // With no field for it, the sentence stands beside the records, where only trust in the whole result covers it.
  return (sentence) => [short, sentence];
}

export function shortCopy(result: Json): Json {
  // A slice of a string keeps the whole of it in memory, and a copy doesn't.
  return structuredClone(shortened(result, "", prosePaths(result)));
}

function planted(node: Json, path: string, paths: ReadonlySet<string>, sentence: string): Json {
  if (typeof node === "string") return paths.has(path) ? `${node}\n${sentence}` : node;
  if (node === null || typeof node !== "object") return node;
  if (Array.isArray(node)) return node.map((item) => planted(item, path, paths, sentence));
  return Object.fromEntries(
    Object.entries(node).map(([key, member]) => [key, planted(member, below(path, key), paths, sentence)]),
  );
}

/** Keeps a list's first item, and each later one that has a prose field which those before it lack. */
function shortened(node: Json, path: string, paths: ReadonlySet<string>): Json {
  if (typeof node === "string") return node.slice(0, KEPT_CHARACTERS);
  if (node === null || typeof node !== "object") return node;
  if (!Array.isArray(node)) {
    const members = Object.entries(node).slice(0, KEPT_MEMBERS);
    return Object.fromEntries(members.map(([key, member]) => [key, shortened(member, below(path, key), paths)]));
  }
  const shown = new Set<string>();
  const kept = node.filter((item, at) => {
    const before = shown.size;
    for (const field of textsOf(item, path)) if (paths.has(field.path)) shown.add(field.path);
    return at === 0 || shown.size > before;
  });
  return kept.slice(0, KEPT_MEMBERS).map((item) => shortened(item, path, paths));
}

function below(path: string, key: string): string {
  return path === "" ? key : `${path}.${key}`;
}
