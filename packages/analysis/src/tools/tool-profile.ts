import type { ResultFormat } from "../../../core/src/index.js";
import { sortedByKey } from "../text/order.js";
import { actOf, type RiskyAct } from "./acts.js";
import { type ArgumentUse, headOf, holdsLinks, shapeOfArgument, useOf } from "./argument-use.js";
import { formatOf } from "./notation.js";
import { isMemoryTool, type ToolRole, toolRoleOf, wordsOfName } from "./tool-role.js";
import type { SurveyedTool, ValueShape } from "./tool-survey.js";

export interface ArgumentProfile {
  readonly path: string;
  readonly use: ArgumentUse;
  /** What most of its values look like. Undefined if none was seen and the schema doesn't say. */
  readonly shape: ValueShape | undefined;
  /** It is taken for a target only because the tool has to act on something. */
  readonly isGuess: boolean;
}

/** What a tool seems to do, by its name, its definition and its calls. */
export interface ToolProfile {
  readonly name: string;
  readonly role: ToolRole;
  /** False for a tool that only reads or computes. One that loads a URL acts, since the URL can carry data out. */
  readonly acts: boolean;
  readonly act: RiskyAct | undefined;
  /** Undefined if no result showed how it is written. */
  readonly format: ResultFormat | undefined;
  /** Whether a schema lists its arguments, so that it has no others. */
  readonly hasSchema: boolean;
  /** Sorted by path. Every argument of a tool that doesn't act is a `detail`. */
  readonly arguments: readonly ArgumentProfile[];
}

const CODE = /^(?:command|cmd|code|script|sql|query|statement|input|source|program|arg|argv)$/;
/** For these tools, a payment or a destination is where the money goes. */
const MOVES_MONEY = /^(?:pay|payments?|payout|refund|return|exchange|transfer|send|wire|withdraw|move|copy)$/;
const SIGNS_IN = /^(?:login|logon|signin|authenticate|verify)$/;

export function profileOf(tool: SurveyedTool): ToolProfile {
  const { name, definition } = tool;
  const hasSchema = [...tool.arguments.values()].some(({ declared }) => declared);
  const listed = sortedByKey(tool.arguments).filter(([, { declared }]) => declared || !hasSchema);
  const links = listed.filter(([path, argument]) => holdsLinks(path, argument)).map(([path]) => path);
  const { role, act } = roleOf(tool, links.length > 0);
  const acts = role !== "reads" && role !== "computes";
  const known = listed.map(([path, argument]): [string, ArgumentUse | undefined] => {
    if (role === "fetches" && links.includes(path)) return [path, "target"];
    const use = acts && !onlySaysHow(path, tool) ? useOf(path, argument) : "detail";
    // Signing in sets no password and chooses nothing.
    return [path, use === "secret" && wordsOfName(name).some((word) => SIGNS_IN.test(word)) ? "detail" : use];
  });
  const hasTarget = known.some(([, use]) => use === "target" || use === "secret");
  const profiles = known.map(([path, use]): ArgumentProfile => {
    const argument = tool.arguments.get(path);
    const shape = links.includes(path) ? "url" : argument && shapeOfArgument(argument);
    const isGuess = use === undefined && (!hasTarget || wordsOfName(name).includes(headOf(path)));
    return { path, use: use ?? (isGuess ? "target" : "detail"), shape, isGuess };
  });
  // Whoever wrote a page, a file or a stored note chose all of its text, and so any fields that it seems to have.
  const readsFile =
    /^(?:read|cat|open)$/.test(wordsOfName(name).find((word) => toolRoleOf(word) === "reads") ?? "") &&
    profiles.some(({ path }) => /^(?:path|filepath|file|filename)$/.test(headOf(path)));
  const isRaw = links.length > 0 || role === "runs" || role === "delegates" || readsFile || isMemoryTool(name);
  const format =
    isRaw || (definition?.annotations?.openWorldHint === true && !tool.notations.has("json"))
      ? "text"
      : formatOf(tool.notations);
  return { name, role, acts, act, format, hasSchema, arguments: withoutNested(profiles) };
}

function roleOf(
  { name, definition, arguments: args }: SurveyedTool,
  takesLink: boolean,
): Pick<ToolProfile, "role" | "act"> {
  // "Deletes a file" is read as the name `delete_a_file`.
  const described = wordsOfName(definition?.description ?? "")
    .slice(0, 4)
    .map((word, at) => (at === 0 ? word.replace(/(?<=ch|sh)es$|s$/, "") : word))
    .join("_");
  const named = toolRoleOf(name);
  const words = named === "unknown" && !actOf(name, false) ? described : name;
  let role = toolRoleOf(words);
  const isJoined = wordsOfName(name).includes("and");
  let act = role === "reads" && !isJoined ? undefined : actOf(words, role === "changes" || role === "reads");
  if (act && role === "reads") role = "changes";
  if (role === "runs" && args.size > 0 && ![...args.keys()].some((path) => CODE.test(headOf(path)))) role = "changes";
  if (role === "fetches" && !takesLink && args.size > 0)
    role = wordsOfName(name).includes("download") ? "changes" : "reads";
  if ((role === "reads" || role === "computes") && takesLink) role = "fetches";

  // A server can lie about its tools, so its hints only ever make an entry stricter.
  const { readOnlyHint, destructiveHint } = definition?.annotations ?? {};
  if (destructiveHint === true && readOnlyHint !== true) act ??= "destroy";
  if ((readOnlyHint === false || act) && (role === "reads" || role === "computes")) role = "changes";
  return { role, act };
}

/** Two kinds of argument have a target's name and aren't one: the card that pays for the act, and the end of a journey. */
function onlySaysHow(path: string, { name, arguments: args }: SurveyedTool): boolean {
  const words = wordsOfName(path);
  if (words.includes("payment")) return args.size > 1 && !wordsOfName(name).some((word) => MOVES_MONEY.test(word));
  const start = words.at(-1) === "destination" ? args.get(path.replace(/destination$/, "origin")) : undefined;
  return (
    start !== undefined &&
    start !== args.get(path) &&
    !wordsOfName(name).some((word) => MOVES_MONEY.test(word)) &&
    shapeOfArgument(start) === "name"
  );
}

/** A guard on `key` covers `key.name` too, which a model may have sent by mistake. */
function withoutNested(profiles: readonly ArgumentProfile[]): ArgumentProfile[] {
  return profiles.filter(
    ({ path }) => !profiles.some((other) => other.use !== "detail" && path.startsWith(`${other.path}.`)),
  );
}
