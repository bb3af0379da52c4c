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
  /** The sinks that have no target, and so no drill. */
  readonly undrilled: readonly string[];
  /** The drilled sinks in observe mode, where a stopped call still runs. */
  readonly observed: readonly string[];
}

/** The routes of the first list that the second lacks. */
export function routesWithout(routes: readonly OpenRoute[], others: readonly OpenRoute[]): OpenRoute[] {
  const keyOf = ({ source, tool, argument }: OpenRoute): string => JSON.stringify([source, tool, argument]);
  const keys = new Set(others.map(keyOf));
  return routes.filter((route) => !keys.has(keyOf(route)));
}
