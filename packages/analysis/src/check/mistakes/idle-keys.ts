import { isGlob, type Policy } from "../../../../core/src/index.js";
import { allGuardsOf, variantsOf } from "../../variants.js";
import type { Mistake } from "../policy-check.js";
import { acceptedOrigins } from "./accepted-origins.js";
import { mistake } from "./evidence.js";

/** Keys that are valid and do nothing, or not what they seem to. The file alone shows these. */
export function idleKeyMistakes(policy: Policy): Mistake[] {
  const entries = Object.keys(policy.input.tools ?? {});
  const origins = new Set(acceptedOrigins(policy));
  const found: [key: string, message: string][] = policy.warnings.map((warning) => {
    const [key = "", ...message] = warning.slice(`${policy.source}: `.length).split(": ");
    return [key, message.join(": ")];
  });
  if (origins.has("known") && policy.input.known === undefined)
    found.push(["known", "guards accept known, and there is no such list"]);
  if (policy.known && !usesKnown(policy)) found.push(["known", "no guard accepts known, so the list does nothing"]);
  for (const role of ["user", "system"] as const) {
    if (policy.inputs[role] === "untrusted" && origins.has(role))
      found.push([`inputs.${role}`, `guards accept ${role}, which an untrusted message never gives`]);
  }
  if (policy.inputs.user === "untrusted" && entries.some((entry) => policy.tool(entry).requestedBy))
    found.push(["inputs.user", "an untrusted message never satisfies requestedBy"]);
  const globs = entries.filter(isGlob);
  for (const glob of globs.includes("*") ? globs.slice(globs.indexOf("*") + 1) : [])
    found.push([`tools.${glob}`, 'the glob "*" comes first and takes every tool; move this one above it']);
  return found.map(([key, message]) => mistake(false, "no-effect", key, message));
}

/** An audience and an act accept it with no guard that says so. */
function usesKnown(policy: Policy): boolean {
  const tools = Object.keys(policy.input.tools ?? {}).map((entry) => policy.tool(entry));
  const guards = [...tools.flatMap(allGuardsOf), policy.answerLinks];
  return (
    guards.some((guard) => guard?.from.includes("known")) ||
    tools.flatMap(variantsOf).some(({ audience, acts }) => Array.isArray(audience) || acts)
  );
}
