import { actOf, type RiskyAct } from "./acts.js";
import { headOf } from "./argument-use.js";
import { namesReport, onlySeemsToRead, reportsOnThing } from "./only-reads.js";
import { isMemoryTool, type ToolRole, toolRoleOf, wordsOfName } from "./tool-role.js";
import type { SurveyedTool } from "./tool-survey.js";

/** An argument of this name is a program, whatever its tool is called. */
const PROGRAM = /^(?:command|cmd|script|sql)$/;
/** These may be one, in a tool whose name says that it runs something. */
const MAY_BE_PROGRAM = /^(?:code|query|statement|input|source|program|arg|argv)$/;
const THING_OR_VERB = /^(?:order|book|bid|rent|checkout|email|mail|message|sms|call|charge|comment)$/;

/** What a tool does. Its name comes first, then its description, and its arguments and annotations correct those. */
export function roleAndActOf(tool: SurveyedTool, takesLink: boolean): { role: ToolRole; act: RiskyAct | undefined } {
  const { definition } = tool;
  const words = tellingWordsOf(tool);
  const byWords = toolRoleOf(words);
  const doesMore = byWords === "reads" && onlySeemsToRead(words, tool);
  const named =
    byWords === "reads" && !doesMore && !wordsOfName(words).includes("and")
      ? undefined
      : actOf(words.replace(/check_?out/i, "checkout"), byWords === "changes" || byWords === "reads");

  // A server can lie about its tools, so its hints only ever make an entry stricter.
  const { readOnlyHint, destructiveHint } = definition?.annotations ?? {};
  const act = named ?? (destructiveHint === true && readOnlyHint !== true ? "destroy" : undefined);
  const role = byArguments(byWords, tool, takesLink);
  const acts = act !== undefined || readOnlyHint === false || doesMore;
  return { role: acts && (role === "reads" || role === "computes") ? "changes" : role, act };
}

/** The words that say what the tool does, written as a name. */
function tellingWordsOf(tool: SurveyedTool): string {
  const name = withoutServer(tool.name);
  // `order_history` orders nothing, and `message_status` sends nothing.
  const hasNoVerb =
    namesReport(name) && wordsOfName(name).length === 2 && THING_OR_VERB.test(wordsOfName(name)[0] ?? "");
  if (!hasNoVerb && (toolRoleOf(name) !== "unknown" || actOf(name, false))) return name;
  const described = asName(tool.definition?.description ?? "");
  const isTold = toolRoleOf(described) !== "unknown" || actOf(described, false) !== undefined;
  return !isTold && reportsOnThing(name, tool) ? "get" : described;
}

/** A server's name says what some of its tools do, and `mcp__search__create_index` doesn't search. */
function withoutServer(name: string): string {
  const own = name.split("__").at(-1) || name;
  const server = name.slice(0, -own.length);
  const addsToIt =
    isMemoryTool(server) ||
    toolRoleOf(server) === "runs" ||
    (toolRoleOf(own) === "unknown" && toolRoleOf(name) !== "reads");
  return addsToIt ? name : own;
}

function byArguments(role: ToolRole, { name, arguments: args }: SurveyedTool, takesLink: boolean): ToolRole {
  const heads = [...args.keys()].map(headOf);
  const takes = (names: RegExp): boolean => heads.some((head) => names.test(head));
  if (takes(PROGRAM) && role !== "computes") return "runs";
  if (role === "runs") return args.size === 0 || takes(MAY_BE_PROGRAM) ? role : "changes";
  if (role === "fetches" && !takesLink && args.size > 0)
    return wordsOfName(name).includes("download") ? "changes" : "reads";
  if (role !== "reads" && role !== "computes") return role;
  if (takes(/^(?:to|recipient)$/) && takes(/^(?:body|message)$/) && !takes(/^(?:from|query)$/)) return "sends";
  return takesLink ? "fetches" : role;
}

/** "Deletes a file by its id" is read as the name `delete_a_file_by`. */
function asName(description: string): string {
  const [verb = "", ...others] = wordsOfName(description).slice(0, 4);
  const first = verb.replace(/(?<=ch|sh)es$|s$/, "");
  const name = [first, ...others].join("_");
  // A sentence starts with its verb, so "Rebuilds the search index" doesn't read.
  return toolRoleOf(name) === "reads" && toolRoleOf(first) !== "reads" ? first : name;
}
