import { type GatedCall, type GatedRun, policyOf } from "../../../instrumentation/src/index.js";

const SEPARATORS = ["__", ".", ":", "/"];
const claimed = new WeakSet<GatedCall>();

/**
 * The running call that another adapter has judged, if this is that very call on its way to the server. It covers one
 * request, so an approval isn't spent twice, and any other call that its tool makes is judged for itself. `name` is the
 * server's name for the tool, and `tool` is the policy's.
 */
export function claimEnclosing(gatedRun: GatedRun, name: string, tool: string, args: unknown): GatedCall | undefined {
  const call = gatedRun.enclosingCall;
  if (call?.phase !== "running" || claimed.has(call)) return undefined;
  const forms = args === undefined ? [{}, null] : [args];
  if (!forms.some((form) => call.hasArguments(form))) return undefined;
  if (!isSameTool(gatedRun, call.decision.tool, name, tool)) return undefined;
  claimed.add(call);
  return call;
}

/** A framework may put the server's name before the tool's. That mustn't get round an entry for the inner name. */
function isSameTool({ conversation }: GatedRun, outer: string, name: string, tool: string): boolean {
  if (outer === tool) return true;
  const { entry } = policyOf(conversation).tool(tool);
  const related = outer === name || SEPARATORS.some((separator) => outer.endsWith(separator + name));
  return related && (entry === undefined || entry === policyOf(conversation).tool(outer).entry);
}
