import type { StoppedCall } from "../findings/findings.js";
import type { Summary } from "../statistics/summary.js";

const LONGEST_TEXT = 4000;
const URL_START = /^https?:\/\//i;
/**
 * Matches the folders of a path in a sentence, such as `/home/ann/` in `/home/ann/run.json`. A path that starts with
 * `/api/` or `/v1/` is a server's route, and is kept.
 */
const FOLDERS =
  /(?<=^|[\s"'`(=:,[])(?:(?:file:\/\/|~|\.{1,2})?\/(?!api\/|v\d\/)(?:[^/\n"'`<>:]+\/)+|(?:[a-z]:|\\)[\\/]+(?:[^\\/\n"'`<>:]+[\\/]+)*)/gi;
/**
 * Matches the folders at the start of a warning such as `traces/a.json: …`, whose path may be relative. A warning that
 * starts with a count, as in `3 conversations (…`, names no file.
 */
const FOLDERS_OF_WARNING = /^(?![\d,]+ conversations? \()(?:(?!: ).)*[\\/](?=(?:(?!: ).)+: )/s;

/** A copy that can be sent to others: every path is cut down to its last name, and no text is very long. */
export function shareable(summary: Summary): Summary {
  const warnings = summary.warnings.map((warning) =>
    URL_START.test(warning) ? warning : warning.slice(0, LONGEST_TEXT + 1).replace(FOLDERS_OF_WARNING, ""),
  );
  const findings = summary.findings && { ...summary.findings, calls: summary.findings.calls.map(withUsableId) };
  return cleaned({ ...summary, warnings, ...(findings && { findings }) }, "") as Summary;
}

/**
 * If a conversation's id is a path, cutting it would break the `explain` command that the report prints. So the call
 * gets its trace's id instead, which `explain` also takes.
 */
function withUsableId(call: StoppedCall): StoppedCall {
  const { conversation, traceId } = call;
  return traceId === null || withoutFolders(conversation) === conversation ? call : { ...call, conversation: traceId };
}

function cleaned(node: unknown, key: string): unknown {
  // An id in base64 can look like a path.
  if (key === "traceId" || key === "spanId") return node;
  if (typeof node === "string" && key === "yaml" && withoutFolders(node) !== node)
    return `# Write out each name that has … in it, or this has no effect.\n${withoutFolders(node)}`;
  if (typeof node === "string") return key === "file" ? fileName(node) : withoutFolders(node);
  // Quoted content was asked for, and a path there is the call's own target.
  if (node === null || typeof node !== "object" || key === "values") return node;
  if (Array.isArray(node)) return node.map((item) => cleaned(item, key));
  return Object.fromEntries(Object.entries(node).map(([name, member]) => [name, cleaned(member, name)]));
}

function fileName(file: string): string {
  if (file === "-") return "standard input";
  return URL_START.test(file) ? file : (file.split(/[\\/]/).at(-1) ?? "");
}

function withoutFolders(text: string): string {
  return (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text).replace(FOLDERS, "…/");
}
