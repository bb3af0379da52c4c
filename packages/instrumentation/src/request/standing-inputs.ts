import type { InputSpec } from "../../../core/src/index.js";
import type { Settings } from "../settings/settings.js";

/** An input that a conversation records once, however often it is shown. */
export interface KeyedInput extends InputSpec {
  readonly key: string;
}

type ByOwner = Map<object, readonly KeyedInput[]>;

const byGate = new WeakMap<Settings, ByOwner>();

/** What any conversation of a gate may be shown from its start, such as tool descriptions that were read at start-up. */
export function standingInputs(settings: Settings): ByOwner {
  const inputs: ByOwner = byGate.get(settings) ?? new Map();
  byGate.set(settings, inputs);
  return inputs;
}
