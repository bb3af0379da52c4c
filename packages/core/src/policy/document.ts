import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from "js-yaml";
import { decodeConfigFile } from "../text/encoding.js";
import { ConfigError } from "./config-error.js";

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/** Causes that the parser's own message doesn't name, and that may lie on an earlier line than it stopped at. */
const HINTS = [
  [/^```/m, " (remove the Markdown fence)"],
  [/^[ \t]*\/\/ /m, " (a comment starts with #)"],
  [/:\u00a0/, " (a no-break space follows a colon in this file; retype it)"],
] as const;
const QUOTES_HINT = ' (text that starts with * needs quotes, as in "*@example.com")';

/** Parses the bytes of a YAML or JSON file. */
export function parseDocument(bytes: Uint8Array, file: string): unknown {
  const refuse = (message: string): ConfigError => new ConfigError(file, [{ key: "", message }]);
  const text = decodeConfigFile(bytes);
  let documents: unknown[];
  try {
    // Windows tools pad with NULs and end with Ctrl-Z.
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
    documents = loadAll(text.normalize().replace(/(?<![\0\x1a])[\0\x1a]+$/, ""), { schema: SCHEMA, maxAliases: 1000 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = error.mark ? `line ${error.mark.line + 1}: ` : "";
    const written = error.mark ? (text.split(/\r\n?|\n/)[error.mark.line] ?? "") : "";
    const hint = /(?:^|[\s[{,])\*/.test(written) ? QUOTES_HINT : (HINTS.find(([cause]) => cause.test(text))?.[1] ?? "");
    const key = /duplicated/.test(error.reason) ? ` in ${JSON.stringify(written.trim().slice(0, 80))}` : "";
    throw refuse(`${line}not valid YAML or JSON: ${error.reason}${key}${hint}`);
  }
  const [document, another] = documents.filter((each) => each !== null && each !== undefined);
  if (document === undefined) throw refuse("the file is empty; it needs at least `version: 1`");
  if (another !== undefined) throw refuse("the file holds more than one YAML document; keep one");
  return document;
}
