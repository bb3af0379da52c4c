import type { PolicyInput } from "../../packages/core/src/index.js";

type Files = Record<"base.json" | "team.json" | "policy.json", Record<string, unknown>>;

/** What an earlier file says, for a later one to overrule. Each would change verdicts if it were left standing. */
const OVERRULED = {
  mode: "observe",
  identifiers: [],
  gate: { leak: "quoted", action: "ask", within: "any", distance: "sequence" },
  inputs: { user: "untrusted", system: "untrusted" },
  tool: { output: "trusted", private: true, maxCalls: 0 },
};

/**
 * Deals a policy's keys out to three files, of which `policy.json` extends the others and must mean what the whole did.
 * `picks` are random whole numbers.
 */
export function splitPolicy(policy: PolicyInput, picks: Iterator<number>): Files {
  const layers = [0, 1, 2].map(() => ({ version: 1, gate: {}, inputs: {}, tools: {} }));
  const pick = (count: number) => picks.next().value % count;
  const deal = (section: string | undefined, key: string, value: unknown, overruled: unknown) => {
    const put = (at: number, written: unknown) => Object.assign(layers[at][section] ?? layers[at], { [key]: written });
    const at = pick(3);
    if (at > 0 && overruled !== undefined && pick(2) === 0) put(pick(at), overruled);
    put(at, value);
  };
  const { version: _, known, gate, inputs, tools, ...rest } = policy;
  for (const [key, value] of Object.entries(rest)) deal(undefined, key, value, OVERRULED[key]);
  for (const [key, value] of Object.entries(gate ?? {})) deal("gate", key, value, OVERRULED.gate[key]);
  for (const [key, value] of Object.entries(inputs ?? {})) deal("inputs", key, value, OVERRULED.inputs[key]);
  for (const [name, entry] of Object.entries(tools ?? {})) {
    // An entry with only these keys adds to the earlier one.
    const adds = Object.keys(entry).length > 0 && Object.keys(entry).every((key) => /^(?:action|mode)$/.test(key));
    deal("tools", name, entry, adds ? undefined : OVERRULED.tool);
  }
  for (const pattern of [known ?? []].flat()) {
    const layer = layers[pick(3)];
    layer.known = [...(layer.known ?? []), pattern];
  }
  const [base, team, top] = layers;
  const isChain = pick(2) === 0;
  return {
    "base.json": base,
    "team.json": isChain ? { ...team, extends: "./base.json" } : team,
    "policy.json": { ...top, extends: isChain ? "./team.json" : ["./base.json", "./team.json"] },
  };
}
