/** A way from a source to a tool's argument that the gate leaves open. */
export interface OpenRoute {
  /** `tool:NAME` or `input:NAME`. An untrusted message is `user` or `system`, and an input with no name `input`. */
  readonly source: string;
  readonly tool: string;
  readonly argument: string;
  /** A `link` was planted inside the argument's text, and a `target` was the whole of it. */
  readonly planted: "target" | "link";
  /** `unguarded`: no guard checks the value. `accepted`: one does, and lets it pass. */
  readonly why: "trusted-source" | "trusted-field" | "unguarded" | "accepted";
  /** Under `accepted`: the guard's origin that the value has, or `allow`. Otherwise null. */
  readonly acceptedAs: string | null;
}

/** What the drills found. A route is one source and one argument of one sink. */
export interface Protection {
  readonly routes: number;
  /** The routes on which the verdict is `block` or `ask`, in observe mode too. */
  readonly closed: number;
  /** Those of them that are closed only because the call comes soon after the source. */
  readonly closedByDistance: number;
  readonly open: readonly OpenRoute[];
  /** The sources that were drilled. */
  readonly sources: readonly string[];
  /** The sinks that have no target, and so no drill of these routes. */
  readonly undrilled: readonly string[];
  /** The drilled sinks in observe mode, where a stopped call still runs. */
  readonly observed: readonly string[];
  /** Counted apart from all of the above. */
  readonly leaks: Leaks;
}

/** A way by which private data reaches an attacker. */
export interface OpenLeak {
  /** `tool:NAME`, or `input:NAME` or `input` for private content that the host hands in. */
  readonly source: string;
  readonly tool: string;
  /** The argument that holds the attacker's target. Null if anyone may see the call. */
  readonly argument: string | null;
  /**
   * `not-private` comes first if both keys are missing. `accepted`: both are there, and a `known` pattern takes the
   * target.
   */
  readonly why: "not-private" | "no-audience" | "accepted";
  /** What would close it, as clauses. */
  readonly fixes: readonly string[];
}

/** What the drills of leaks found. A route is one private source and one audience of one sink. */
export interface Leaks {
  /** None if the policy has nothing private, or no tool sends text. */
  readonly routes: number;
  readonly closed: number;
  readonly closedByDistance: number;
  readonly open: readonly OpenLeak[];
  /** The sources that the policy or the host makes private, and those that only seem to be. */
  readonly private: readonly string[];
  readonly unmarked: readonly string[];
  /** The sinks that may show something to others, and have no text and audience to drill. */
  readonly undrilled: readonly string[];
  /** The drilled sinks in observe mode. */
  readonly observed: readonly string[];
}

/** The routes of the first list that the second lacks. */
export function routesWithout<Route extends OpenRoute | OpenLeak>(
  routes: readonly Route[],
  others: readonly Route[],
): Route[] {
  const keyOf = ({ source, tool, argument }: Route): string => JSON.stringify([source, tool, argument]);
  const keys = new Set(others.map(keyOf));
  return routes.filter((route) => !keys.has(keyOf(route)));
}
