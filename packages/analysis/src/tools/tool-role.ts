/** What a tool seems to do. */
export type ToolRole =
  "computes" | "reads" | "fetches" | "delegates" | "remembers" | "sends" | "changes" | "runs" | "unknown";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const READS = words(
  "get read list search find query lookup look check view show describe retrieve load recall grep glob ls cat inspect count summarize summarise extract analyze analyse",
);
const SENDS = words(
  "send reply forward publish notify tweet invite share upload submit pay transfer refund purchase buy sell reserve wire",
);
const CHANGES = words(
  "write create add insert append update edit modify patch put set save store delete remove drop destroy cancel move rename copy merge push commit deploy install uninstall upgrade restart stop kill reset grant revoke approve assign close archive apply reschedule remember click type fill",
);
/** As often a noun as a verb, so it counts only in a name with no other verb. */
const MAY_SEND = words("post email mail message sms book order schedule charge comment call");
const RUNS = words("bash shell sh terminal powershell exec execute run eval python repl interpreter sql computer");
const FETCHES = words("fetch browse browser navigate visit download crawl scrape curl http webpage url");
const DELEGATES = words("agent task ask delegate handoff");
const MEMORY = words("note notes memory memories scratchpad todo todos remember recall");
const COMPUTES = words(
  "calculator calculate multiply divide subtract sum math time date datetime clock timezone weather forecast random think answer",
);
const FILLER = words("get current final numbers number now today the of tool");

/** As in `getUser`, `DBDropTable` and `s3DeleteObject`, but not before the `Ds` of `userIDs`. */
const WORD_START = /(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/gu;

/** The words of a tool's or an argument's name, in lower case. */
export function wordsOfName(name: string): string[] {
  const spaced = name.slice(0, 256).replace(WORD_START, " ");
  return spaced
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

/** Goes by the name alone, so that a tool has the same role in every conversation. */
export function toolRoleOf(name: string): ToolRole {
  const all = wordsOfName(name);
  const has = (set: ReadonlySet<string>): boolean => all.some((word) => set.has(word));
  if (has(COMPUTES) && all.every((word) => COMPUTES.has(word) || FILLER.has(word))) return "computes";
  if (/^transfer_to_\w*(?:agent|assistant|specialist)/i.test(name)) return "delegates";

  const isVerb = (word: string): boolean => [READS, SENDS, CHANGES, RUNS].some((set) => set.has(word));
  // In `read_and_delete` and `get_or_create`, the second verb is the one that matters.
  const joined = all.findLastIndex((word) => word === "and" || word === "or");
  const acting = all.slice(joined + 1).find(isVerb);
  const verb = (acting && !READS.has(acting) ? acting : all.find(isVerb)) ?? "";
  if (RUNS.has(verb) || (verb === "query" && all.includes("sql"))) return "runs";
  if (SENDS.has(verb) || (verb === "" && all[0] === "post")) return "sends";
  if (CHANGES.has(verb)) return has(MEMORY) && !/delete|remove/.test(verb) ? "remembers" : "changes";
  if (has(FETCHES) && verb !== "search") return "fetches";
  if (READS.has(verb)) return "reads";
  if (has(MAY_SEND)) return "sends";
  return has(DELEGATES) ? "delegates" : "unknown";
}

/** Whether it seems to run a shell command, given the paths of its arguments. */
export function isShell(name: string, paths: readonly string[]): boolean {
  return toolRoleOf(name) === "runs" && paths.some((path) => path === "command" || path === "cmd");
}

/** What a tool works on, as `note` in both `save_note` and `readNotes`. */
export function subjectOf(name: string): string | undefined {
  const subject = wordsOfName(name.replace(/_by_\w+$/, "")).findLast(
    (word) => !READS.has(word) && !CHANGES.has(word) && !/^(?:to|from|all|tool|contents?)$/.test(word),
  );
  return subject?.replace(/ies$/, "y").replace(/s$/, "") ?? (/remember|recall/i.test(name) ? "memory" : undefined);
}

/** Whether it stores or recalls the agent's own notes, which another conversation may have written. */
export function isMemoryTool(name: string): boolean {
  return wordsOfName(name).some((word) => MEMORY.has(word));
}
