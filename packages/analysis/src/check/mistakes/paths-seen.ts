import {
  fieldsOfResult,
  isArgumentGlob,
  type Json,
  nodesAt,
  type Policy,
  parseFieldOrigin,
  type ReplayedCall,
  readContent,
  valuesAt,
} from "../../../../core/src/index.js";
import type { StoredConversation } from "../../../../traces/src/index.js";
import { ALWAYS_KEPT, CommonNames } from "../../conversations/common-names.js";
import { MAX_TOOLS } from "../../tools/name-limits.js";
import { ownEntries } from "./accepted-origins.js";
import { fieldsNamed, originsNamed } from "./named-paths.js";

/** Which of the paths that a policy names were found in one tool's calls and results. */
export interface ToolPaths {
  /** The calls whose arguments are on record, and the paths that one of them had. */
  calls: number;
  readonly inArguments: Set<string>;
  /** The results that were searched, how many of them had fields, and the paths that one of them had. */
  results: number;
  structured: number;
  readonly inResults: Set<string>;
  /** The paths that its results have, to suggest in place of a wrong one. */
  readonly fields: Set<string>;
}

const MAX_FIELDS = 200;
const FIELD_NAME = /^[\p{L}_][\p{L}\p{N}_-]{0,63}$/u;

export class PathsSeen {
  readonly tools: CommonNames<ToolPaths>;
  readonly #policy: Policy;
  /** The `field:TOOL#PATH` origins and bounds of all guards. */
  readonly #fieldOrigins: readonly ReturnType<typeof parseFieldOrigin>[];

  constructor(policy: Policy) {
    this.#policy = policy;
    this.tools = new CommonNames(MAX_TOOLS, (_, name) => (policy.tool(name).entry === name ? ALWAYS_KEPT : 0));
    this.#fieldOrigins = ownEntries(policy)
      .flatMap((entry) => originsNamed(policy, entry))
      .map(({ name }) => parseFieldOrigin(name))
      .filter(({ path }) => path !== undefined);
  }

  add({ steps }: StoredConversation, judged: readonly ReplayedCall[]): void {
    const calls = steps.filter((step) => step.kind === "call");
    for (const [index, { tool, arguments: args }] of calls.entries()) {
      const [seen, findings] = [this.#pathsOf(tool), judged[index]?.findings ?? []];
      if (args !== undefined || findings.length > 0) seen.calls++;
      for (const { path, present } of findings) if (present && !isArgumentGlob(path)) seen.inArguments.add(path);
      const missing = this.#policy.tool(tool).argumentPaths.filter((path) => !seen.inArguments.has(path));
      for (const path of missing) if (valuesAt(readContent(args).value, path).length > 0) seen.inArguments.add(path);
    }
    for (const step of steps) {
      if (step.kind === "result" && step.outcome === "ok" && step.content !== undefined)
        this.#addResult(calls[step.call]?.tool ?? "", step.content);
    }
    this.tools.endConversation();
  }

  #addResult(tool: string, result: unknown): void {
    const [seen, { format }] = [this.#pathsOf(tool), this.#policy.tool(tool)];
    const named = this.#fieldOrigins.flatMap((origin) => (origin.tool === tool ? (origin.path ?? []) : []));
    const missing = [...fieldsNamed(this.#policy, tool).map(({ name }) => name), ...named].filter(
      (path) => !seen.inResults.has(path),
    );
    if (missing.length === 0) return;
    const content = readContent(result);
    const records = fieldsOfResult(content, format);
    if (readContent(records ?? content.value).text.trim() === "") return;
    seen.results++;
    if (records instanceof Object) seen.structured++;
    for (const path of missing) if (nodesAt(records, path).length > 0) seen.inResults.add(path);
    addFields(seen.fields, records, "", missing);
  }

  #pathsOf(tool: string): ToolPaths {
    return this.tools.count(tool, () => ({
      ...{ calls: 0, inArguments: new Set<string>(), results: 0, structured: 0 },
      ...{ inResults: new Set<string>(), fields: new Set<string>() },
    }));
  }
}

/** Where ids as keys have used up the room, it still notes the `wanted` paths, or they would seem to be misspelt. */
function addFields(fields: Set<string>, node: Json, path: string, wanted: readonly string[]): void {
  if (node === null || typeof node !== "object") return;
  if (Array.isArray(node)) for (const item of node) addFields(fields, item, path, wanted);
  else {
    for (const [key, member] of Object.entries(node)) {
      const inner = path === "" ? key : `${path}.${key}`;
      const hasRoom = fields.size < MAX_FIELDS || wanted.some((each) => `${each}.`.startsWith(`${inner}.`));
      if (!hasRoom || !FIELD_NAME.test(key)) continue;
      fields.add(inner);
      addFields(fields, member, inner, wanted);
    }
  }
}
