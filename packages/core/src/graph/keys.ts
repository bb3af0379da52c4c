import type { Content } from "../content/content.js";
import { isUnreadAt, textsAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { BUILT_IN_TYPES, declaredIdentifier, isBuiltIn, typeOf } from "../identifiers/identifiers.js";
import { LIMITS } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import type { ToolPolicy } from "../policy/tool-policy.js";
import { toNfc } from "../text/characters.js";
import { ANY_KEY } from "./events.js";

/** Leaves out the built-in types that the policy makes no edges for. */
export function edgeIdentifiers(policy: Policy, identifiers: readonly string[]): readonly string[] {
  if (policy.identifiers.length === BUILT_IN_TYPES.length) return identifiers;
  return identifiers.filter((identifier) => {
    const type = typeOf(identifier);
    return !isBuiltIn(type) || policy.identifiers.includes(type);
  });
}

/** Adds the identifiers at the tool's `ids` paths to the distinct ones that were found in the text. */
export function withDeclared(found: readonly string[], { ids }: ToolPolicy, data: Json): readonly string[] {
  if (ids.length === 0) return found;
  const declared = ids.flatMap(([type, paths]) => textsAt(data, paths).map((value) => declaredIdentifier(type, value)));
  return [...new Set([...found, ...declared])];
}

/** An event's identifiers, with `ANY_KEY` standing for those that were unreadable or too many. */
export function boundIdentifiers(distinct: readonly string[], complete: boolean): readonly string[] {
  if (complete && distinct.length <= LIMITS.identifiersPerEvent) return distinct;
  return [...distinct.slice(0, LIMITS.identifiersPerEvent), ANY_KEY];
}

/**
 * Fills each template's `{path}` from the arguments. A list gives a key for each item, and a missing value is empty.
 */
export function stateKeys(templates: readonly string[], args: Content): string[] {
  if (templates.length === 0) return [];
  const keys = new Set<string>();
  for (const template of templates) {
    let filled = ["state:"];
    for (const [index, part] of template.split(/[{}]/).entries()) {
      if (index % 2 === 1 && isUnreadAt(args, part)) return [ANY_KEY];
      const values = index % 2 === 0 ? [part] : textsAt(args.value, [part]);
      if (filled.length * values.length > LIMITS.stateKeysPerCall) return [ANY_KEY];
      if (values.length > 0) filled = filled.flatMap((start) => values.map((value) => start + toNfc(value)));
    }
    for (const key of filled) keys.add(key);
  }
  return [...keys];
}
