import { type GatedCall, type GatedRun, type Policy, policyOf } from "../../../instrumentation/src/index.js";

interface McpCall {
  /** The server's name for the tool. */
  readonly name: string;
  /** The policy's name for it. */
  readonly tool: string;
  readonly arguments: unknown;
}

const SEPARATORS = ["__", ".", ":", "/"];
const claimed = new WeakSet<GatedCall>();

/**
 * The running call that another adapter has judged, if this is that very call on its way to the server. It covers one
 * request, so an approval isn't spent twice, and any other call that its tool makes is judged for itself.
 */
export function claimEnclosingCall(gatedRun: GatedRun, inner: McpCall): GatedCall | undefined {
  const call = gatedRun.enclosingCall;
  if (call?.phase !== "running" || claimed.has(call)) return undefined;
  const forms = inner.arguments === undefined ? [{}, null] : [inner.arguments];
  if (!forms.some((form) => call.hasArguments(form))) return undefined;
  if (!isSameTool(policyOf(gatedRun.gate), call.decision.tool, inner)) return undefined;
  claimed.add(call);
  return call;
}

/** A framework may put the server's name before the tool's. That mustn't get round an entry for the inner name. */
function isSameTool(policy: Policy, outer: string, { name, tool }: McpCall): boolean {
  if (outer === tool) return true;
  const { entry } = policy.tool(tool);
  const related = outer === name || SEPARATORS.some((separator) => outer.endsWith(separator + name));
  return related && (entry === undefined || entry === policy.tool(outer).entry);
}
