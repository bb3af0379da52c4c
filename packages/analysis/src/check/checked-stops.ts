import {
  ACT_REASONS,
  type CallChecks,
  type Explanation,
  type GuardedValue,
  own,
  parseValues,
} from "../../../core/src/index.js";
import type { Stop } from "./stop.js";

// The stops that come from a call's checks: its limits, its audience, and what its command or file tool does.

type Found = Pick<Stop, "argument" | "why" | "guard" | "detail" | "reason" | "values">;

/** `explained` are the values behind the checks, as `engine.explain` lists them. `audience` has the entry's paths. */
export function checkedStops(
  { limit, leak, act }: CallChecks,
  explained: Explanation["values"],
  audience: readonly string[],
): Found[] {
  const valuesAt = (belongs: (argument: string) => boolean): GuardedValue[] => {
    const distinct = new Map(explained.filter(({ argument }) => belongs(argument)).map((each) => [each.value, each]));
    return [...distinct.values()].map(({ argument, value }) => {
      const [only, another] = parseValues(value);
      return { ...(only && !another ? only : { text: value }), argument };
    });
  };
  // An act's target is listed under the kind of the act.
  const isAct = (argument: string): boolean => Object.hasOwn(ACT_REASONS, argument);
  const isSent = (argument: string): boolean => argument === "contacts" || argument === "posts";
  const isLimited = (argument: string): boolean =>
    argument === limit?.path || !(audience.includes(argument) || isAct(argument) || isSent(argument));
  const found: (Found | undefined)[] = [
    limit && {
      ...{ why: "limit", argument: limit.path ?? null, guard: limit.path },
      ...{ detail: limit.key, reason: limitReason(limit), values: valuesAt(isLimited) },
    },
    leak && {
      ...{ why: "leak", argument: leak.path ?? null, guard: undefined, detail: leak.from ?? leak.how },
      reason: `${leakReason(leak)}, and ${leak.path === undefined ? "anyone may see what it sends" : "the value is no reader of it"}`,
      values: valuesAt(leak.path === undefined ? isSent : (argument) => audience.includes(argument)),
    },
    act && {
      ...{ why: "act", argument: null, guard: undefined, detail: act.kind, values: valuesAt(isAct) },
      reason: `it ${own<string>(ACT_REASONS, act.kind) ?? "does something that the user didn't name"}`,
    },
  ];
  return found.filter((each) => each !== undefined);
}

function limitReason({ key, lacks }: NonNullable<CallChecks["limit"]>): string {
  if (key === "deny") return "the value is on its deny list";
  if (key === "maxCalls") return lacks ? "lost turns may have used its maxCalls" : "it has had its maxCalls";
  if (lacks) return lacks === "bound" ? `no result has the number for its ${key}` : `its ${key} needs a plain number`;
  return key === "max" ? "the value is over its max" : "the value is under its min";
}

function leakReason({ how, from = "an input" }: NonNullable<CallChecks["leak"]>): string {
  if (how === "lost") return "lost turns may have read private data";
  if (how === "file") return "it passes on a secret file or variable";
  return `${how === "quoted" ? "it quotes" : "the agent has read"} private data from ${from}`;
}
