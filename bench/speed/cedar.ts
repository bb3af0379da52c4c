import { setFlagsFromString } from "node:v8";
import { preparsePolicySet, statefulIsAuthorized } from "@cedar-policy/cedar-wasm/nodejs";
import type * as core from "../../packages/core/src/index.js";
import { importBuilt } from "./built.js";
import { mailOf, POLICY } from "./live.js";
import { compare, type Work } from "./measure.js";

const { decide, Engine, examineGuard, OriginIndex, Policy, readContent } =
  await importBuilt<typeof core>("core/src/index.js");

// Node 20 crashes when it undoes an inlined call into this WebAssembly.
setFlagsFromString("--no-turbo-inline-js-wasm-calls");

const DECISIONS = 5000;
const CEDAR_RULES = `
permit (principal, action, resource);
forbid (principal, action == Action::"send_email", resource) when { context.tainted };`;

/** One decision on an exposed send, half of them stopped: the guard's lookup and the rules, and then Cedar's. */
export function decisionAgainstCedar(): Promise<number[]> {
  const policy = new Policy(POLICY);
  const engine = new Engine(policy);
  engine.input({ role: "user", content: readContent("Summarise my mail for ann@example.com") });
  const read = engine.call({ tool: "read_email", arguments: readContent({}) });
  engine.finish(read.event.seq, { outcome: "ok", content: readContent(mailOf(0)) });
  const { event: call } = engine.call({ tool: "send_email", arguments: readContent({}) });
  const { log, unseen } = engine;
  const origins = new OriginIndex(engine.state().origins);
  const guards = policy.tool("send_email").guards ?? [];
  const ours = (tainted: boolean): boolean => {
    const args = { to: tainted ? "sender0@vendor.example" : "ann@example.com" };
    const findings = guards.map((guard) => examineGuard(guard, args, origins));
    return decide(policy, { call, graph: log.graph, exposed: true, findings, unseen }).verdict === "block";
  };

  preparsePolicySet("rules", { staticPolicies: CEDAR_RULES });
  const cedar = (tainted: boolean): boolean => {
    const answer = statefulIsAuthorized({
      principal: { type: "Agent", id: "mail" },
      action: { type: "Action", id: "send_email" },
      resource: { type: "Tool", id: "send_email" },
      context: { tainted },
      preparsedPolicySetId: "rules",
      entities: [],
    });
    return answer.type === "success" && answer.response.decision === "deny";
  };

  const repeated =
    (stops: (tainted: boolean) => boolean): Work =>
    () =>
    () => {
      for (let n = 0; n < DECISIONS; n++) if (stops(n % 2 === 0) !== (n % 2 === 0)) throw new Error("A wrong verdict");
    };
  return compare([repeated(ours), repeated(cedar)], DECISIONS);
}
