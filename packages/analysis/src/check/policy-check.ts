import type { Verdict } from "../../../core/src/index.js";
import type { OpenLeak, OpenRoute, Protection } from "../drills/protection.js";
import type { StopKind } from "./stop.js";

// What `policy check --json` prints. Users get only the name `PolicyCheck`, but every key here is frozen.

export interface PolicyCheck {
  /** Errors first. */
  readonly mistakes: readonly Mistake[];
  /** These three are null with no conversations, and the last also with no older policy. */
  readonly cost: Cost | null;
  readonly protection: Protection | null;
  readonly against: Comparison | null;
  /** What the input lacked, or the check left out. */
  readonly warnings: readonly string[];
}

export interface Mistake {
  /** An `error` is definite. A `warning` may be meant, or may come from traces that show too little. */
  readonly severity: "error" | "warning";
  readonly kind:
    | "tool"
    | "origin"
    | "guard-path"
    | "field"
    | "unguarded-target"
    | "trusted-source"
    | "trusted-memory"
    | "forgeable-field"
    | "no-effect";
  /** The dotted key in the policy, such as `tools.send_email.guard.to`. */
  readonly key: string;
  readonly message: string;
  /** The nearest right name, for one that is misspelt. */
  readonly suggestion: string | null;
}

export interface Cost {
  readonly conversations: number;
  /** Those with a call whose verdict is `block`, `ask` or `unknown`. `--max-stopped` is compared with their share. */
  readonly stopped: number;
  /** Those of them that have only `unknown`. */
  readonly unknown: number;
  /** The most conversations first. A conversation can be under several. */
  readonly causes: readonly StopCause[];
}

export interface StopCause {
  readonly tool: string;
  readonly argument: string | null;
  readonly why: StopKind;
  /** For `leak` the private tool or input, `file` or `lost`. For `limit` its key, and for `act` its kind. Otherwise null. */
  readonly detail: string | null;
  /** For those three: the cause as a clause. Otherwise null. */
  readonly reason: string | null;
  /** The origins that the stopped values have, the most common first. */
  readonly origins: readonly string[];
  readonly conversations: number;
  readonly calls: number;
  readonly example: CallPlace;
  /** How many of its conversations each edit was tried on. */
  readonly sampled: number;
  /** Alternatives, the safest first. Each ends more than the one before it. */
  readonly edits: readonly SuggestedEdit[];
}

export interface SuggestedEdit {
  readonly summary: string;
  /** Values to add to `known`, and a tool's whole new entry or the new `gate`. */
  readonly yaml: string;
  /** What an attacker can do once it is made. */
  readonly risk: string;
  /** In how many of the sampled conversations it ends this cause's stops. */
  readonly ended: number;
  /** How many more drills get through with it. */
  readonly routesOpened: number;
  /** The same for the drills of leaks. */
  readonly leaksOpened: number;
}

export interface CallPlace {
  readonly conversation: string;
  readonly file: string;
  readonly call: number;
}

export interface Comparison {
  /** The older policy's figures, as in `cost` and `protection`. */
  readonly before: { readonly stopped: number; readonly routes: number; readonly closed: number };
  /** Calls whose verdict moved along `allow`, `unknown`, `ask`, `block`, and those that moved back. */
  readonly stricter: VerdictChanges;
  readonly looser: VerdictChanges;
  readonly routesOpened: readonly OpenRoute[];
  readonly routesClosed: readonly OpenRoute[];
  /** The leaks that the older policy closes and the newer doesn't, and the other way round. */
  readonly leaksOpened: readonly OpenLeak[];
  readonly leaksClosed: readonly OpenLeak[];
}

export interface VerdictChanges {
  readonly count: number;
  /** The first thousand. `reason` is that of the stricter verdict. */
  readonly calls: readonly (CallPlace & {
    readonly tool: string;
    readonly before: Verdict;
    readonly after: Verdict;
    readonly reason: string;
  })[];
}
