import { readContent } from "../../../core/src/index.js";
import { currentScope, fingerprint, type LiveCall, type Request } from "../../../instrumentation/src/index.js";

interface McpCall {
  /** The server's name for the tool. */
  readonly name: string;
  /** The policy's name for it. */
  readonly tool: string;
  readonly arguments: unknown;
}

const SEPARATORS = ["__", ".", ":", "/"];
const claimed = new WeakSet<LiveCall>();

/**
 * The running call that another adapter has judged, if this is that very call on its way to the server. It covers one
 * request, so an approval isn't spent twice, and any other call that its tool makes is judged for itself.
 */
export function claimEnclosingCall(request: Request, inner: McpCall): LiveCall | undefined {
  const { call, request: owner } = currentScope() ?? {};
  if (owner !== request || call?.phase !== "running" || claimed.has(call)) return undefined;
  const forms = inner.arguments === undefined ? [{}, null] : [inner.arguments];
  if (!forms.some((form) => fingerprint(readContent(form)) === call.state().fingerprint)) return undefined;
  if (!isSameTool(request, call.decision.tool, inner)) return undefined;
  claimed.add(call);
  return call;
}

/** A framework may put the server's name before the tool's. That mustn't get round an entry for the inner name. */
function isSameTool({ settings: { policy } }: Request, outer: string, { name, tool }: McpCall): boolean {
  if (outer === tool) return true;
  const { entry } = policy.tool(tool);
  const related = outer === name || SEPARATORS.some((separator) => outer.endsWith(separator + name));
  return related && (entry === undefined || entry === policy.tool(outer).entry);
}
