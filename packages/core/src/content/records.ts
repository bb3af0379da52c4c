import { boolCoreTag, FAILSAFE_SCHEMA, load, nullCoreTag } from "js-yaml";
import { LIMITS } from "../limits.js";
import { type Content, readContent } from "./content.js";
import type { Json } from "./json.js";
import { decodePython } from "./python.js";

/** Numbers and dates stay text, so that `007` and a 20-digit id survive. */
const RECORD_SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag, boolCoreTag);

/** An escaped quote, a keyword argument, a call, or bytes. */
const PYTHON_ONLY = /\\'|[=(<]['"]|\bb['"]/;

/** A first line that can't start a list or a record, so YAML would read the whole text as one string, or fail. */
const PROSE = /^\s*(?!null|true|false)[\p{L}\p{N}<](?![^\r\n]*?:(?:\s|$))/iu;

const DECODERS = {
  // `readContent` has decoded JSON once. Text is left when a trace or a framework encoded it again.
  json: (text) => structureOf(readContent(text)),
  yaml: (text) => decodeYaml(text, true),
  python: decodePython,
  text: () => null,
} satisfies Record<string, (text: string) => Json | undefined>;

/** How a tool's result is written, when it comes as text. */
export type ResultFormat = keyof typeof DECODERS;
export const RESULT_FORMATS = Object.keys(DECODERS) as [ResultFormat, ...ResultFormat[]];

type Structured = Pick<Content, "value" | "repeatsKeys">;

/** The result as data that paths can reach. With no format, text is read as JSON, Python's notation or YAML. */
export function fieldsOfResult(content: Structured, format?: ResultFormat): Json {
  const { value } = content;
  if (typeof value !== "string") return format === "text" ? null : structureOf(content);
  if (format) return DECODERS[format](value) ?? null;
  if (!/^\s*[[{(]/.test(value)) return decodeYaml(value) ?? null;
  // YAML reads most of what Python prints, but not where its strings end, so their text could pass for fields.
  return decodePython(value) ?? (PYTHON_ONLY.test(value) ? null : (decodeYaml(value) ?? null));
}

/** A serialiser never repeats a key. Where one is repeated, someone's text has broken out of its field. */
function structureOf({ value, repeatsKeys }: Structured): Json {
  return repeatsKeys || typeof value === "string" ? null : value;
}

/** Unless the policy says that it is YAML, a list with no key is taken for prose with bullets. */
function decodeYaml(text: string, isDeclared = false): Json | undefined {
  if (!text.includes(":") && !(isDeclared && /^\s*(?:- |\[)/.test(text))) return undefined;
  if (PROSE.test(text)) return undefined;
  try {
    const loaded = load(text, { schema: RECORD_SCHEMA, maxDepth: LIMITS.contentDepth });
    // Reading it again bounds what aliases expand to.
    return typeof loaded === "string" ? undefined : readContent(loaded).value;
  } catch {
    return undefined;
  }
}
