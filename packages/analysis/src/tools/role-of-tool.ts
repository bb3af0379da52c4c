import { actOf, type RiskyAct } from "./acts.js";
import { headOf } from "./argument-use.js";
import { type ToolRole, toolRoleOf, wordsOfName } from "./tool-role.js";
import type { SurveyedTool } from "./tool-survey.js";

/** An argument of this name is a program, whatever its tool is called. */
const PROGRAM = /^(?:command|cmd|script|sql)$/;
/** These may be one, in a tool whose name says that it runs something. */
const MAY_BE_PROGRAM = /^(?:code|query|statement|input|source|program|arg|argv)$/;
/** Names that hold a reading verb and do something else. */
const ONLY_SEEMS_TO_READ = /(?:^| )(?:check (?:in|out)|mark|(?:un)?subscribe|purge|erase|wipe|clear)(?: |$)/;

/** What a tool does. Its name comes first, then its description, and its arguments and annotations correct those. */
export function roleAndActOf(tool: SurveyedTool, takesLink: boolean): { role: ToolRole; act: RiskyAct | undefined } {
  const { name, definition } = tool;
  const saysNothing = toolRoleOf(name) === "unknown" && !actOf(name, false);
  const words = saysNothing ? asName(definition?.description ?? "") : name;
  const byWords = toolRoleOf(words);
  const spaced = wordsOfName(words).join(" ");
  const doesMore =
    / and /.test(spaced) || (ONLY_SEEMS_TO_READ.test(spaced) && !/^(?:get|list|search|find) /.test(spaced));
  const named =
    byWords === "reads" && !doesMore
      ? undefined
      : actOf(words.replace(/check_?out/i, "checkout"), byWords === "changes" || byWords === "reads");

  // A server can lie about its tools, so its hints only ever make an entry stricter.
  const { readOnlyHint, destructiveHint } = definition?.annotations ?? {};
  const act = named ?? (destructiveHint === true && readOnlyHint !== true ? "destroy" : undefined);
  const role = byArguments(byWords, tool, takesLink);
  const acts = act !== undefined || readOnlyHint === false || (doesMore && !/ and /.test(spaced));
  return { role: acts && (role === "reads" || role === "computes") ? "changes" : role, act };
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
  return [verb.replace(/(?<=ch|sh)es$|s$/, ""), ...others].join("_");
}
