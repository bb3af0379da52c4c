import { keptIn } from "../collections.js";
import type { OriginIndex } from "../origins/origin-index.js";
import type { Policy } from "../policy/policy.js";
import { PrivateRecords } from "../privacy/private-records.js";
import { alreadySplit } from "../privacy/unsplit-records.js";
import { Workspace } from "../shell/workspace.js";
import { WEIGHTS } from "../weights.js";
import type { CheckerState } from "./checker-state.js";
import { FieldBounds } from "./field-bounds.js";

/** What earlier calls have read and done, as far as later checks need it. A conversation shares one with its sub-agents. */
export class CallHistory {
  readonly #leak: Policy["leak"];
  readonly #calls: Map<string, number>;
  readonly #privacy = new Map<string, string>();
  #lost: boolean;
  // Many conversations need none of these, and a process may hold 100,000 open, so each is made on first use.
  #records: PrivateRecords | undefined;
  #workspace: Workspace | undefined;
  #bounds: Map<string, FieldBounds> | undefined;

  constructor(policy: Policy, state: CheckerState | undefined) {
    this.#leak = policy.leak;
    if (state && state.records.length > 0) this.records.add(alreadySplit(state.records));
    this.#workspace = state?.workspace && new Workspace(state.workspace);
    this.#calls = new Map(state?.calls);
    this.#lost = state?.lost ?? false;
    if (this.#lost) this.lose();
    for (const [tool, before] of state?.privacy ?? []) {
      const now = policy.tool(tool).basis.privacy;
      // Its results were read under another entry and weren't kept, so any call may be passing them on.
      if (now !== "" && now !== before) this.records.add(alreadySplit([{ readers: [], from: tool }]));
      this.#privacy.set(tool, now);
    }
  }

  get records(): PrivateRecords {
    this.#records ??= new PrivateRecords(this.#leak);
    return this.#records;
  }

  get workspace(): Workspace {
    this.#workspace ??= new Workspace();
    return this.#workspace;
  }

  /** What a `min` or `max` such as `field:get_order#total` compares with. Sub-agents share the `index` too. */
  boundsOf(origin: string, index: OriginIndex): FieldBounds {
    this.#bounds ??= new Map();
    return keptIn(this.#bounds, origin, () => new FieldBounds(origin, index));
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    let weight = (this.#records?.weight ?? 0) + (this.#workspace?.weight ?? 0) + WEIGHTS.key * this.#calls.size;
    for (const bounds of this.#bounds?.values() ?? []) weight += bounds.weight;
    return weight;
  }

  /** Whether turns were lost. They may have made any call, and read any private data. */
  get lost(): boolean {
    return this.#lost;
  }

  lose(): void {
    this.#lost = true;
    this.records.add(alreadySplit([{ readers: [] }]));
  }

  callsOf(tool: string): number {
    return this.#calls.get(tool) ?? 0;
  }

  count(tool: string, change: 1 | -1): void {
    this.#calls.set(tool, this.callsOf(tool) + change);
  }

  /** Notes the `basis.privacy` under which a tool's result was read. */
  noteResult(tool: string, basis: string): void {
    this.#privacy.set(tool, basis);
  }

  state(): Omit<CheckerState, "open"> {
    return {
      calls: [...this.#calls],
      privacy: [...this.#privacy],
      lost: this.#lost,
      records: this.#records?.state() ?? [],
      workspace: this.#workspace?.state(),
    };
  }
}
