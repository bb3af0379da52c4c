import type { Guard } from "../../policy/guard.js";
import type { ToolPolicy } from "../../policy/policy.js";
import type { Evidence } from "../evidence.js";
import type { ValueFinding } from "../findings.js";
import { firstObjection, type RuleContext, type Ruling, unknown } from "../ruling.js";

/** Stops a call if a guarded argument holds a value that has none of the guard's origins and isn't on its allow list. */
export function originRule(evidence: Evidence, { tool, guards }: RuleContext): Ruling | undefined {
  return firstObjection(guards, (guard) => judgeGuard(guard, tool, evidence));
}

function judgeGuard(guard: Guard, tool: ToolPolicy, { exposed, findings, unseen }: Evidence): Ruling | undefined {
  if (!exposed && !guard.always) return undefined;
  const finding = findings.find(({ path }) => path === guard.path);
  const unjudged = (): Ruling => unknown(`the recording doesn't show where \`${guard.path}\` came from`);
  // A recorded finding may have been made under another policy, with another `only` or `allow`.
  if (!finding || (finding.present && finding.only.join() !== guard.only.join())) return unjudged();

  const sameAllow = finding.allowDigest === guard.allowDigest;
  const needOrigin = finding.values.filter(({ allowed }) => !(allowed && sameAllow));
  const failed = needOrigin.find(({ origins }) => !origins.some((origin) => guard.from.includes(origin)));
  if (!failed)
    return unseen.echoes && needOrigin.some((value) => !passesByInput(value, guard)) ? unjudged() : undefined;
  if (unseen.origins || (!sameAllow && guard.allow)) return unjudged();
  const needed = [
    ...(guard.from.length > 0 ? [`the origin ${guard.from.join(" or ")}`] : []),
    ...(guard.allow ? ["a match in its allow list"] : []),
  ];
  const found = failed.origins.length > 0 ? `only ${failed.origins.join(", ")}` : "no origin";
  return {
    verdict: tool.action,
    rule: "origin",
    argument: guard.path,
    origins: { found: failed.origins, needed: guard.from },
    reason: `\`${guard.path}\` needs ${needed.join(" or ") || "to be empty"}, and a value there has ${found}`,
  };
}

/** Whether a message or a named input is enough for the value to pass. Unlike a result, those can't be echoes. */
function passesByInput({ origins }: ValueFinding, { from }: Guard): boolean {
  const messages: string[] = origins.filter((origin) => origin === "user" || origin === "system");
  if (messages.length > 0 && from.includes("trusted")) return true;
  return origins.some((origin) => from.includes(origin) && (messages.includes(origin) || origin.startsWith("input:")));
}
