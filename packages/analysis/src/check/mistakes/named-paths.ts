import { type Policy, RESULT_PREFIX, type ToolPolicyInput } from "../../../../core/src/index.js";
import { optionsOf } from "../../guard-input.js";
import { entryOf } from "../policy-edit.js";

/** A path or an origin in a tool's entry. `key` is its place there, such as `audience` or `cases.0.when`. */
export interface Named {
  readonly key: string;
  readonly name: string;
}

/** The paths in a call's arguments. */
export function argumentsNamed(policy: Policy, tool: string): Named[] {
  return namedIn(policy, tool, ({ guard = {}, audience, shell, acts = {}, when = {} }) => [
    ["guard", Object.keys(guard)],
    ["audience", audience === "public" ? undefined : audience],
    ["shell", shell],
    ...Object.entries(acts).map(([act, paths]) => [`acts.${act}`, paths] as const),
    ["when", Object.keys(when).filter((path) => !path.startsWith(RESULT_PREFIX))],
  ]);
}

/** The paths in a result. */
export function fieldsNamed(policy: Policy, tool: string): Named[] {
  return namedIn(policy, tool, ({ trustedFields, verifies, readers, when = {} }) => [
    ["trustedFields", trustedFields],
    ["verifies", verifies],
    ["readers", readers],
    [
      "when",
      Object.keys(when).flatMap((path) => (path.startsWith(RESULT_PREFIX) ? path.slice(RESULT_PREFIX.length) : [])),
    ],
  ]);
}

/** The origins of its guards, and the fields that give a `min` or a `max`. */
export function originsNamed(policy: Policy, tool: string): Named[] {
  return namedIn(policy, tool, ({ guard = {} }) =>
    Object.entries(guard).flatMap(([path, written]) => {
      const { from, min, max } = optionsOf(written);
      const bounds = Object.entries({ min, max }).flatMap(([key, bound]): Listed[] =>
        typeof bound === "string" ? [[`guard.${path}.${key}`, bound]] : [],
      );
      return [[`guard.${path}`, from], ...bounds];
    }),
  );
}

type Listed = readonly [key: string, names: string | readonly string[] | undefined];

function namedIn(policy: Policy, tool: string, list: (keys: ToolPolicyInput & { when?: object }) => Listed[]): Named[] {
  const entry = entryOf(policy, tool);
  return [entry, ...(entry.cases ?? [])].flatMap((keys, at) =>
    list(keys).flatMap(([key, names = []]) =>
      [names].flat().map((name) => ({ key: at === 0 ? key : `cases.${at - 1}.${key}`, name })),
    ),
  );
}
