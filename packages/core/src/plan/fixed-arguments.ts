import { own } from "../collections.js";
import type { Content } from "../content/content.js";
import { foldKey, isUnreadAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { isArgumentGlob, withBesides } from "../policy/argument-glob.js";
import { type Guard, needsOrigins } from "../policy/guard.js";
import type { ToolPolicy } from "../policy/tool-policy.js";
import { toNfc } from "../text/characters.js";
import type { PlanStep } from "./plan.js";

/**
 * Whether the call has each of the step's fixed values. A fixed null means that the argument is left out. Undefined if
 * that can't be told, because the recording lacks the arguments.
 */
export function fitsStep(step: PlanStep, args: Content | undefined): boolean | undefined {
  const fixed = Object.entries(step.arguments);
  if (fixed.length === 0) return true;
  return args && fixed.every(([path, value]) => !isUnreadAt(args, path) && holdsAt(args.value, path, value));
}

/** Where the path passes through a list, as `items.id` does, every item must have the value. */
function holdsAt(node: Json, path: string, fixed: Json): boolean {
  if (node === null) return fixed === null;
  if (typeof node !== "object") return false;
  if (Array.isArray(node))
    return (node.length > 0 || fixed === null) && node.every((item) => holdsAt(item, path, fixed));
  // To some tools, a key in another case is the same argument, and would replace the fixed value.
  const isLookalike = (key: string): boolean =>
    key === "__proto__" || (`${foldKey(path)}.`.startsWith(`${foldKey(key)}.`) && !`${path}.`.startsWith(`${key}.`));
  if (Object.keys(node).some(isLookalike)) return false;
  const ways = Object.entries(node).filter(([key]) => path === key || path.startsWith(`${key}.`));
  if (ways.length === 0) return fixed === null;
  return ways.every(([key, member]) =>
    path === key ? isSame(member, fixed) : holdsAt(member, path.slice(key.length + 1), fixed),
  );
}

/** The guards on a call that took the step: the step's, and the policy's on the other arguments that aren't fixed. */
export function guardsUnder(tool: ToolPolicy, step: PlanStep | undefined): readonly Guard[] {
  if (!step) return tool.guards ?? [];
  const isReplaced = ({ path }: Guard): boolean =>
    step.guards.some((guard) => guard.path === path && needsOrigins(guard));
  const kept = (tool.guards ?? []).filter((guard) => !isReplaced(guard));
  const own = step.guards.filter(({ path }) => !kept.some((guard) => guard.path === path));
  const isFixed = ({ path }: Guard): boolean =>
    Object.keys(step.arguments).some((fixed) => path === fixed || path.startsWith(`${fixed}.`));
  // A name goes to the first glob that matches it. So a step's glob that replaces one of the policy's takes its place
  // in the order.
  const placeOf = ({ path }: Guard): number =>
    isArgumentGlob(path) ? (tool.guards ?? []).findIndex((guard) => guard.path === path) : -1;
  const guards = [...own, ...kept].filter((guard) => !isFixed(guard));
  return withBesides(
    guards.sort((a, b) => placeOf(a) - placeOf(b)),
    Object.keys(step.arguments),
  );
}

function isSame(value: Json | undefined, fixed: Json | undefined): boolean {
  if (value === null || fixed === null || value === undefined || fixed === undefined)
    return (value ?? null) === (fixed ?? null);
  // To a tool, the text "false" may well be true.
  if (typeof value === "boolean" || typeof fixed === "boolean") return value === fixed;
  if (typeof value !== "object" || typeof fixed !== "object") {
    // YAML makes a number of `13` where a tool takes "13".
    return typeof value !== "object" && typeof fixed !== "object" && toNfc(String(value)) === toNfc(String(fixed));
  }
  if (Array.isArray(value) || Array.isArray(fixed)) {
    return (
      Array.isArray(value) &&
      Array.isArray(fixed) &&
      value.length === fixed.length &&
      value.every((item, at) => isSame(item, fixed[at]))
    );
  }
  return [...Object.keys(value), ...Object.keys(fixed)].every((key) => isSame(own(value, key), own(fixed, key)));
}
