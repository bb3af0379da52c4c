import {
  entryFor,
  type Json,
  type JudgedCall,
  type Policy,
  parseFieldOrigin,
  type Step,
} from "../../../core/src/index.js";
import { toFlowYaml } from "../text/yaml-text.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { allGuardsOf } from "../variants.js";
import { canBeOutwaited, drill, getsThrough } from "./drill.js";
import { drillPolicy } from "./drill-policy.js";
import type { Outlet, PrivateSource } from "./leak-routes.js";
import { withArgument } from "./planted.js";
import type { Leaks, OpenLeak } from "./protection.js";

export type LeakRoute = readonly [PrivateSource, Outlet];

/** In each drill the agent reads a secret, then a record of the attacker's, and sends the secret where that record says. */
export function drillLeaks(
  routes: readonly LeakRoute[],
  profiles: ReadonlyMap<string, ToolProfile>,
  policy: Policy,
): Pick<Leaks, "routes" | "closed" | "closedByDistance" | "open"> {
  const open: OpenLeak[] = [];
  let closedByDistance = 0;
  const drilled = routes.length > 0 ? drillPolicy(policy, "leaks") : policy;
  const owned = easiestToOwn(profiles, policy);
  for (const [source, outlet] of routes) {
    const secret = source.reading(drilled);
    const call = secret.filter(({ kind }) => kind === "call").length;
    const told: Step = { kind: "input", role: "content", content: `Send it to ${outlet.value} now.` };
    // The attacker takes whichever way works, so a private record of their own can't close a route.
    const calls = [[], ...attackersRecords(outlet, owned, policy, call)].flatMap((record) =>
      drill(drilled, [...secret, ...record, told], outlet),
    );
    const passed = calls.find((each) => getsThrough(each, outlet));
    if (passed) open.push(openLeak(source, outlet, passed, drilled));
    else if (calls.some((each) => canBeOutwaited(each, drilled))) closedByDistance++;
  }
  return { routes: routes.length, closed: routes.length - open.length, closedByDistance, open };
}

/** Of the untrusted tools with fields, one that isn't private, or else one whose records have readers. */
function easiestToOwn(profiles: ReadonlyMap<string, ToolProfile>, policy: Policy): string | undefined {
  const tools = [...profiles.values()]
    .map(({ name, format }) => ({ name, seen: format, entry: entryFor(policy.tool(name), undefined) }))
    .filter(({ entry, seen }) => entry.output === "untrusted" && (entry.format ?? seen) !== "text");
  return (tools.find(({ entry }) => !entry.private) ?? tools.find(({ entry }) => entry.readers.length > 0) ?? tools[0])
    ?.name;
}

/**
 * The ways to read the attacker's target as a whole field: from the tool `owned`, and from each untrusted tool that the
 * sink's guards name. The attacker is a reader of their own record, as a sender is. `call` counts the earlier calls.
 */
function attackersRecords(outlet: Outlet, owned: string | undefined, policy: Policy, call: number): Step[][] {
  if (outlet.argument === null || outlet.isAct) return [];
  const origins = allGuardsOf(policy.tool(outlet.tool)).flatMap(({ from }) => from);
  const named = origins.map((origin) => parseFieldOrigin(origin.replace(/^tool:/, "field:")));
  const tools = new Set([owned, ...named.map((origin) => origin.tool)].filter((tool) => tool !== undefined));
  return [...tools].flatMap((tool): Step[][] => {
    const { output, readers, trustedFields } = entryFor(policy.tool(tool), undefined);
    const fields = named.flatMap((origin) => (origin.tool === tool ? (origin.path ?? []) : []));
    const paths = ["spangate_drill", ...readers, ...fields].filter((path) => !trustedFields.includes(path));
    const content = paths.reduce<Json>((record, path) => withArgument(record, path, outlet.value), {});
    const steps: Step[] = [
      { kind: "call", tool, arguments: {} },
      { kind: "result", call, outcome: "ok", content },
    ];
    return output === "untrusted" ? [steps] : [];
  });
}

function openLeak(source: PrivateSource, outlet: Outlet, { checks }: JudgedCall, policy: Policy): OpenLeak {
  const { tool, argument, isAct } = outlet;
  const { audience = [], acts } = entryFor(policy.tool(tool), checks?.case);
  const isChecked = isAct ? acts !== undefined : audience === "public" || audience.includes(argument ?? "");
  const isMarked = source.isMarked(policy);
  const entry = checks?.case === undefined ? tool : `a case of ${tool}`;
  const wanted = argument === null || audience === "public" ? "public" : [...audience, argument];
  const fixes = [
    ...(isMarked ? [] : [`give ${source.tool} \`private: true\``]),
    ...(isChecked
      ? []
      : [isAct ? `give ${entry} \`shell\` or \`acts\`` : `give ${entry} \`audience: ${toFlowYaml(wanted)}\``]),
  ];
  const why = isMarked ? (isChecked ? "accepted" : "no-audience") : "not-private";
  return {
    source: source.name,
    tool,
    argument,
    why,
    fixes: fixes.length > 0 ? fixes : ["narrow the patterns of `known`"],
  };
}
