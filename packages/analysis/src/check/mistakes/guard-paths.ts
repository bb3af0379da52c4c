import {
  ConfigError,
  checkGuardPaths,
  countOf,
  guardedValues,
  isArgumentGlob,
  isGlob,
  Policy,
  someOf,
} from "../../../../core/src/index.js";
import { shapeToPlant, withArgument } from "../../drills/planted.js";
import { isPresetEntry } from "../../presets.js";
import { RECIPIENT_WORDS } from "../../tools/argument-use.js";
import type { ToolProfile } from "../../tools/tool-profile.js";
import { actPathsOf, allGuardsOf } from "../../variants.js";
import type { Mistake } from "../policy-check.js";
import { mistake, type Traced } from "./evidence.js";
import { argumentsNamed } from "./named-paths.js";
import { nearName } from "./spelling.js";

/** Paths of arguments that a tool doesn't have, and targets that no guard covers. */
export function guardMistakes(policy: Policy, traced: Traced | undefined): Mistake[] {
  return [...(traced?.drills.profiles.values() ?? [])].flatMap((profile) => {
    if (isPresetEntry(policy, policy.tool(profile.name).entry)) return [];
    const wrong = traced ? wrongPaths(profile, policy, traced) : [];
    // Mending the path will guard that argument.
    const meant = new Set(wrong.flatMap(({ severity, suggestion }) => (severity === "error" ? suggestion : [])));
    return [...wrong, ...unguardedTargets(profile, policy, meant)];
  });
}

function wrongPaths({ name, hasSchema, arguments: args }: ToolProfile, policy: Policy, traced: Traced): Mistake[] {
  const { entry = name } = policy.tool(name);
  const seen = traced.paths.tools.get(name);
  const schema = traced.drills.survey.tools.get(name)?.definition?.schema;
  const named = argumentsNamed(policy, name);
  const notInSchema = pathsNotInSchema(
    name,
    entry,
    named.map((each) => each.name),
    schema,
  );
  const paths = args.map(({ path }) => path);
  return named.flatMap(({ key: place, name: path }) => {
    const key = `tools.${entry}.${place}.${path}`;
    if (isArgumentGlob(path) || seen?.inArguments.has(path)) return [];
    const beside = named.flatMap((each) => (each.key === place ? each.name : []));
    const isOfGuard = place.endsWith("guard");
    const free = paths.filter((each) =>
      isOfGuard && isGlob(entry) ? !isGuarded(policy, name, each) : !beside.includes(each),
    );
    const near = nearName(path, free);
    const suggestion = near?.name ?? free.find((each) => each.endsWith(`.${path}`));
    const hasOther = beside.some((each) => seen?.inArguments.has(each));
    // `shell` and `acts` list the names that one argument has had in different versions of a tool.
    if (hasOther && /(?:shell|acts\.\w+)$/.test(place) && !near?.isTypo) return [];
    if (notInSchema.has(path)) {
      const valid = suggestion ? "" : `; its arguments are ${someOf(paths) || "none"}`;
      return mistake(true, "guard-path", key, `the schema of ${name} has no such argument${valid}`, suggestion);
    }
    // An optional argument that no call used is no misspelling, and a glob's guard may be for another tool.
    if (hasSchema || !seen?.calls || (isGlob(entry) && !near?.isTypo)) return [];
    const isRealWord = RECIPIENT_WORDS.includes(path);
    const message = `no call of ${name} has this argument (${countOf(seen.calls, "call")})`;
    if (isRealWord && hasOther) return [];
    return mistake(near?.isTypo === true && !isRealWord, "guard-path", key, message, suggestion);
  });
}

/** Has the live gate's check of a schema look at every path, by writing each as a guard's. */
function pathsNotInSchema(tool: string, entry: string, paths: readonly string[], schema: unknown): Set<string> {
  if (schema === undefined || paths.length === 0) return new Set();
  const guard = Object.fromEntries(paths.map((path) => [path, "trusted"]));
  try {
    checkGuardPaths(new Policy({ version: 1, tools: { [entry]: { guard } } }), tool, schema);
    return new Set();
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return new Set(error.problems.map(({ key }) => key.slice(`tools.${entry}.guard.`.length)));
  }
}

function unguardedTargets(profile: ToolProfile, policy: Policy, meant: ReadonlySet<string | null>): Mistake[] {
  const { name, role } = profile;
  const { entry = name, guards, sensitive, within, requestedBy } = policy.tool(name);
  // Distance, or what the call is found to do, stands in for a guard here.
  if (within !== undefined || actPathsOf(policy.tool(name)).size > 0 || (sensitive && guards === undefined)) return [];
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
  return allGuardsOf(policy.tool(tool)).some((guard) => guardedValues(guard, args).present);
}
