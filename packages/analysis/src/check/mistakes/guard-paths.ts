import {
  ConfigError,
  checkGuardPaths,
  countOf,
  guardedValues,
  isArgumentGlob,
  isGlob,
  type Policy,
  someOf,
} from "../../../../core/src/index.js";
import { shapeToPlant, withArgument } from "../../drills/planted.js";
import { RECIPIENT_WORDS } from "../../tools/argument-use.js";
import type { ToolProfile } from "../../tools/tool-profile.js";
import type { Mistake } from "../policy-check.js";
import { mistake, type Traced } from "./evidence.js";
import { nearName } from "./spelling.js";

/** Guards on arguments that a tool doesn't have, and targets that no guard covers. */
export function guardMistakes(policy: Policy, traced: Traced | undefined): Mistake[] {
  return [...(traced?.drills.profiles.values() ?? [])].flatMap((profile) => {
    const wrong = traced ? wrongPaths(profile, policy, traced) : [];
    // Mending the path will guard that argument.
    const meant = new Set(wrong.flatMap(({ severity, suggestion }) => (severity === "error" ? suggestion : [])));
    return [...wrong, ...unguardedTargets(profile, policy, meant)];
  });
}

function wrongPaths({ name, hasSchema, arguments: args }: ToolProfile, policy: Policy, traced: Traced): Mistake[] {
  const { entry = name, guards = [] } = policy.tool(name);
  const seen = traced.paths.tools.get(name);
  const notInSchema = keysNotInSchema(policy, name, traced.drills.survey.tools.get(name)?.definition?.schema);
  const paths = args.map(({ path }) => path);
  const isNamed = (path: string): boolean => guards.some((guard) => guard.path === path);
  const free = paths.filter((path) => (isGlob(entry) ? !isGuarded(policy, name, path) : !isNamed(path)));
  return guards.flatMap(({ path }) => {
    const key = `tools.${entry}.guard.${path}`;
    if (isArgumentGlob(path) || seen?.inArguments.has(path)) return [];
    const near = nearName(path, free);
    const suggestion = near?.name ?? free.find((each) => each.endsWith(`.${path}`));
    if (notInSchema.has(key)) {
      const valid = suggestion ? "" : `; its arguments are ${someOf(paths) || "none"}`;
      return mistake(true, "guard-path", key, `the schema of ${name} has no such argument${valid}`, suggestion);
    }
    // An optional argument that no call used is no misspelling, and a glob's guard may be for another tool.
    if (hasSchema || !seen?.calls || (isGlob(entry) && !near?.isTypo)) return [];
    const isRealWord = RECIPIENT_WORDS.includes(path);
    const message = `no call of ${name} has this argument (${countOf(seen.calls, "call")})`;
    if (isRealWord && guards.some((guard) => seen.inArguments.has(guard.path))) return [];
    return mistake(near?.isTypo === true && !isRealWord, "guard-path", key, message, suggestion);
  });
}

/** The live gate makes the same check when it is given a tool's schema. */
function keysNotInSchema(policy: Policy, tool: string, schema: unknown): Set<string> {
  try {
    checkGuardPaths(policy, tool, schema);
    return new Set();
  } catch (error) {
    if (error instanceof ConfigError) return new Set(error.problems.map(({ key }) => key));
    throw error;
  }
}

function unguardedTargets(profile: ToolProfile, policy: Policy, meant: ReadonlySet<string | null>): Mistake[] {
  const { name, role } = profile;
  const { entry = name, guards, sensitive, within, requestedBy } = policy.tool(name);
  // Distance stands in for a guard here.
  if (within !== undefined || (sensitive && guards === undefined)) return [];
  return profile.arguments.flatMap(({ path, use, shape, isGuess }) => {
    if ((use !== "target" && use !== "secret") || isGuess || meant.has(path) || isGuarded(policy, name, path))
      return [];
    const isAddress = ["email", "url", "iban"].includes(shapeToPlant(path, shape));
    // An empty guard, or `requestedBy` alone, says that the author has chosen to check no argument.
    const isOverlooked = guards === undefined ? role === "sends" : guards.length > 0;
    const tool = isGlob(entry) ? ` of ${name}` : "";
    const unchecked = sensitive || requestedBy ? "has no guard" : "has no guard, and the tool isn't sensitive";
    const message = `\`${path}\`${tool} holds a ${use} and ${unchecked}`;
    return mistake(isAddress && isOverlooked, "unguarded-target", `tools.${entry}.guard`, message);
  });
}

function isGuarded(policy: Policy, tool: string, path: string): boolean {
  const args = withArgument({}, path, "value");
  return (policy.tool(tool).guards ?? []).some((guard) => guardedValues(guard, args).present);
}
