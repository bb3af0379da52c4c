import { type Policy, parseFieldOrigin } from "../../../../core/src/index.js";
import type { Mistake } from "../policy-check.js";
import { ownEntries } from "./accepted-origins.js";
import { mistake, type Traced } from "./evidence.js";
import { originsNamed } from "./named-paths.js";
import { missingField } from "./result-fields.js";
import { nearName } from "./spelling.js";
import { exactEntries } from "./tool-names.js";

/** Origins and bounds that name a tool, an input or a field that isn't there. */
export function originMistakes(policy: Policy, traced: Traced | undefined): Mistake[] {
  return ownEntries(policy).flatMap((entry) =>
    originsNamed(policy, entry).flatMap(
      ({ key, name }) => checkOrigin(name, `tools.${entry}.${key}`, policy, traced) ?? [],
    ),
  );
}

function checkOrigin(origin: string, key: string, policy: Policy, traced: Traced | undefined): Mistake | undefined {
  if (origin.startsWith("input:")) return traced && checkInput(origin, key, traced);
  const { tool = /^tool:(.*)$/s.exec(origin)?.[1], path } = parseFieldOrigin(origin);
  if (tool === undefined) return undefined;
  const wrongTool = checkTool(origin, tool, key, policy, traced);
  if (wrongTool || !origin.startsWith("field:")) return wrongTool;
  if (policy.tool(tool).format === "text")
    return mistake(true, "origin", key, `${origin} matches nothing, since ${tool} has format: text and so no fields`);
  const missing = traced && path !== undefined ? missingField([tool], path, traced) : undefined;
  if (!missing) return undefined;
  const suggestion = missing.suggestion && `field:${tool}#${missing.suggestion}`;
  return mistake(missing.isDefinite, "origin", key, `${origin}: ${missing.message}`, suggestion);
}

function checkTool(
  origin: string,
  tool: string,
  key: string,
  policy: Policy,
  traced: Traced | undefined,
): Mistake | undefined {
  const { entry } = policy.tool(tool);
  const seen = [...(traced?.drills.profiles.keys() ?? [])];
  if (seen.includes(tool)) return undefined;
  // With an entry of its own, it is wrong only if that entry is misspelt too.
  const others =
    entry === tool ? seen.filter((name) => policy.tool(name).entry !== name) : [...seen, ...exactEntries(policy)];
  const near = nearName(tool, others);
  if (!near && (entry === tool || (entry !== undefined && !traced))) return undefined;
  const suggestion = near && origin.replace(`:${tool}`, () => `:${near.name}`);
  const message = `${origin} names ${traced ? "no tool in the traces" : "no tool that has an entry"}`;
  return mistake(near?.isTypo ?? false, "origin", key, message, suggestion);
}

function checkInput(origin: string, key: string, { drills }: Traced): Mistake | undefined {
  const { inputs } = drills.samples;
  if (inputs.has(origin)) return undefined;
  const names = [...inputs.values()].flatMap(({ name }) => name ?? []);
  const near = nearName(origin.slice("input:".length), names);
  const message = `${origin} names no input in the traces`;
  return mistake(near?.isTypo ?? false, "origin", key, message, near && `input:${near.name}`);
}
