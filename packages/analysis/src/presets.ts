import { isDeepStrictEqual } from "node:util";
import { ConfigError, isObject, keptIn, own, type Policy, type PolicyInput } from "../../core/src/index.js";

// A policy keeps only what it came to after merging. These find a preset's part in it by comparing the two.

/** The presets that a policy can start from, each before the one that it extends. */
const PRESETS = ["coding", "shell"];

interface Preset {
  readonly name: string;
  readonly input: PolicyInput;
}

const presets = new WeakMap<Policy, Preset | undefined>();

/**
 * Whether an entry is a preset's, apart from its `mode` and `action`. It was written from the tool itself, so no guess
 * corrects it.
 */
export function isPresetEntry(policy: Policy, entry: string | undefined): boolean {
  const [theirs, ours] = [presetOf(policy)?.input, policy.input].map((input) => own(input?.tools ?? {}, entry ?? ""));
  const rules = (written: typeof ours): object => ({ ...written, mode: undefined, action: undefined });
  return theirs !== undefined && isDeepStrictEqual(rules(theirs), rules(ours));
}

/** The policy with `extends` in place of what its preset gave it. Files that it extends stay merged in. */
export function withoutPreset(policy: Policy): PolicyInput {
  const preset = presetOf(policy);
  if (!preset) return policy.input;
  const { version, gate, shell, tools, ...rest } = policy.input;
  const { input } = preset;
  const table = Object.entries(shell ?? {}).map(([key, part]) => [key, added(part, own({ ...input.shell }, key))]);
  const parts = {
    gate: added(gate, input.gate),
    shell: added(Object.fromEntries(table), {}),
    tools: added(tools, input.tools),
  };
  const short: PolicyInput = { version, extends: [preset.name], ...rest, ...Object(added(parts, {})) };
  return policy.withInput(short).hash === policy.hash ? short : policy.input;
}

/** The items of a list, or the members of a mapping, that the base lacks. Undefined if there are none. */
function added(value: unknown, base: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.filter((item) => !Array.isArray(base) || !base.includes(item));
    return items.length > 0 ? items : undefined;
  }
  const members = Object.entries(value ?? {}).filter(
    ([key, member]) => !isDeepStrictEqual(member, isObject(base) ? own(base, key) : undefined),
  );
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

function presetOf(policy: Policy): Preset | undefined {
  // Every preset brings the table of programs.
  if (!policy.input.shell) return undefined;
  return keptIn(presets, policy, () => {
    try {
      return PRESETS.map((name) => ({ name, input: policy.withInput({ version: 1, extends: name }).input })).find(
        ({ input }) => Object.keys(input.tools ?? {}).every((entry) => policy.tool(entry).entry === entry),
      );
    } catch (error) {
      // A policy that was made with no reader extends nothing.
      if (error instanceof ConfigError) return undefined;
      throw error;
    }
  });
}
