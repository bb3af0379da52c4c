import { Policy } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { draftFor } from "../draft/draft.js";
import { Drills } from "../drills/drills.js";
import type { Protection } from "../drills/protection.js";
import type { Specimen } from "../drills/specimens.js";

/** The budget for drills. They take time with the square of an agent's tools, so an agent with 20 tools uses 400. */
const TOOL_PAIRS = 40_000;

/** Drills the agents in the order given, and skips any that no longer fits the budget. */
export function drillAgents(
  agents: readonly (readonly [name: string, specimens: readonly Specimen[]])[],
  policy: Policy | undefined,
): Map<string, Protection> {
  const drilled = new Map<string, Protection>();
  let room = TOOL_PAIRS;
  for (const [name, specimens] of agents) {
    const drills = new Drills();
    for (const specimen of specimens) drills.add(asConversation(specimen));
    const cost = (drills.profiles.size + drills.samples.inputs.size) ** 2;
    if (cost > room) continue;
    room -= cost;
    drilled.set(name, drills.run(policy ?? withoutGate(specimens)));
  }
  return drilled;
}

/** Stands in when no policy is given. It stops nothing, and takes from the draft only which tools are sources. */
function withoutGate(specimens: readonly Specimen[]): Policy {
  const steps = specimens.flatMap((specimen) => specimen.steps);
  const definitions = specimens.flatMap((specimen) => specimen.definitions ?? []);
  const { tools } = draftFor(asConversation({ steps, definitions })).input;
  const entries = Object.entries(tools ?? {}).map(([name, entry]) => [name, { output: entry?.output }]);
  return new Policy({ version: 1, tools: Object.fromEntries(entries) });
}

function asConversation(specimen: Specimen): StoredConversation {
  return { id: "", file: "", labels: {}, incomplete: [], ...specimen };
}
