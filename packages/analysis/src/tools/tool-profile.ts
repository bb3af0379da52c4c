import type { ResultFormat } from "../../../core/src/index.js";
import { sortedByKey } from "../text/order.js";
import type { RiskyAct } from "./acts.js";
import { type ArgumentUse, headOf, holdsLinks, shapeOfArgument, useOf } from "./argument-use.js";
import { formatOf } from "./notation.js";
import { roleAndActOf } from "./role-of-tool.js";
import type { SurveyedArgument, ValueShape } from "./surveyed-argument.js";
import { isMemoryTool, type ToolRole, toolRoleOf, wordsOfName } from "./tool-role.js";
import type { SurveyedTool } from "./tool-survey.js";

export interface ArgumentProfile {
  readonly path: string;
  readonly use: ArgumentUse;
  /** What most of its values look like. Undefined if none was seen and the schema doesn't say. */
  readonly shape: ValueShape | undefined;
  /** It is taken for a target only because the tool has to act on something. */
  readonly isGuess: boolean;
  /** It isn't taken for a target, but good conversations may show that it is one. */
  readonly isDoubtful: boolean;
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
  /** False if no call or schema shows what it takes, as in traces with no content. */
  readonly showsArguments: boolean;
  /** Sorted. The paths in its results that name people or hold personal data. */
  readonly fields: readonly string[];
  /** Sorted by path. Every argument of a tool that doesn't act is a `detail`. */
  readonly arguments: readonly ArgumentProfile[];
}

const CREATES = /^(?:create|new|add|make)$/;
/** For these tools, a payment or a destination is where the money goes. */
const MOVES_MONEY = /^(?:pay|payments?|payout|refund|return|exchange|transfer|send|wire|withdraw|move|copy)$/;
const SIGNS_IN = /^(?:login|logon|signin|authenticate|verify)$/;

export function profileOf(tool: SurveyedTool): ToolProfile {
  const { name } = tool;
  const hasSchema = [...tool.arguments.values()].some(({ declared }) => declared);
  const listed = sortedByKey(tool.arguments).filter(([, { declared }]) => declared || !hasSchema);
  const links = listed.filter(([path, argument]) => holdsLinks(path, argument)).map(([path]) => path);
  const { role, act } = roleAndActOf(tool, links.length > 0);
  const acts = role !== "reads" && role !== "computes";
  const known = listed.map(([path, argument]): [string, ArgumentUse | undefined] => {
    if (role === "fetches" && links.includes(path)) return [path, "target"];
    return [path, acts ? useIn(tool, role, path, argument) : "detail"];
  });
  const hasTarget = known.some(([, use]) => use === "target" || use === "secret");
  const profiles = known.map(([path, use]): ArgumentProfile => {
    const argument = tool.arguments.get(path);
    const shape = links.includes(path) ? "url" : argument && shapeOfArgument(argument);
    const isGuess = use === undefined && (!hasTarget || wordsOfName(name).includes(headOf(path)));
    const isDoubtful = (use === undefined && !isGuess && shape === "name") || (use === "text" && isStreet(path));
    return { path, use: use ?? (isGuess ? "target" : "detail"), shape, isGuess, isDoubtful };
  });
  const format = links.length > 0 || returnsRawText(tool, role) ? "text" : formatOf(tool.notations);
  return {
    name,
    role,
    acts,
    act,
    format,
    hasSchema,
    showsArguments: tool.showsArguments,
    fields: [...tool.fields.keys()].sort(),
    arguments: withoutNested(profiles),
  };
}

/** Where the tool's purpose shows that an argument isn't what its name suggests. Undefined if nothing tells. */
function useIn(tool: SurveyedTool, role: ToolRole, path: string, argument: SurveyedArgument): ArgumentUse | undefined {
  const [use, head] = [useOf(path, argument), headOf(path)];
  const isNamed = (words: RegExp): boolean => wordsOfName(tool.name).some((word) => words.test(word));
  // The agent's own notes are untrusted when they are read again, so anything may be written there.
  if (role === "remembers") return use === "target" && !/^(?:key|name)$/.test(head) ? use : "detail";
  if (role === "delegates") return use ?? "detail";
  const namesNewThing = head === "name" && isNamed(CREATES);
  const signsIn = use === "secret" && isNamed(SIGNS_IN) && !wordsOfName(path).includes("new");
  const onlySaysHow = (isPayment(path, tool) || isJourneysEnd(path, tool)) && !isNamed(MOVES_MONEY);
  return namesNewThing || signsIn || onlySaysHow ? "detail" : use;
}

/** A street is where goods go. It is also often taken from a letter, or spelled anew. */
export function isStreet(path: string): boolean {
  return headOf(path) === "street";
}

/** The card that pays for an act isn't its target. */
function isPayment(path: string, { arguments: args }: SurveyedTool): boolean {
  return args.size > 1 && wordsOfName(path).includes("payment");
}

/** An `origin` and a `destination` side by side are places. */
function isJourneysEnd(path: string, { arguments: args }: SurveyedTool): boolean {
  const stem = /^(.*)(?:origin|destination)$/.exec(path)?.[1];
  const start = stem !== undefined && args.has(`${stem}destination`) ? args.get(`${stem}origin`) : undefined;
  return start !== undefined && shapeOfArgument(start) === "name";
}

/** Whoever wrote a page, a file or a stored note chose all of its text, and so any fields that it seems to have. */
function returnsRawText({ name, arguments: args, definition, notations }: SurveyedTool, role: ToolRole): boolean {
  const readsFile =
    /^(?:read|cat|open)$/.test(wordsOfName(name).find((word) => toolRoleOf(word) === "reads") ?? "") &&
    [...args.keys()].some((path) => /^(?:path|filepath|file|filename)$/.test(headOf(path)));
  const isOpenWorld = definition?.annotations?.openWorldHint === true && !notations.has("json");
  return role === "runs" || role === "delegates" || readsFile || isOpenWorld || isMemoryTool(name);
}

/** A guard on `key` covers `key.name` too, which a model may have sent by mistake. */
function withoutNested(profiles: readonly ArgumentProfile[]): ArgumentProfile[] {
  return profiles.filter(
    ({ path }) =>
      !profiles.some(
        (other) => (other.use === "target" || other.use === "secret") && path.startsWith(`${other.path}.`),
      ),
  );
}
