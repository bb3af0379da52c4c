import type { RunToolApprovalItem } from "@openai/agents";
import * as sdk from "@openai/agents";
import { targetOf } from "./agents.js";
import { senders } from "./handed-to.js";
import type { State } from "./run-state.js";

/** The SDK's `alwaysApprove` erases the rejections of a tool's other calls, which would then pass for approved. */
export function keepRejections(): void {
  const { approve } = sdk.RunState.prototype;
  sdk.RunState.prototype.approve = function (this: State, item, options) {
    const waiting = options?.alwaysApprove ? this.getInterruptions() : [];
    const others = waiting.length > 0 && isProtected(this) ? waiting.filter((other) => idOf(other) !== idOf(item)) : [];
    const rejections = others.flatMap((other) => rejectionOf(this, other) ?? []);
    approve.call(this, item, options);
    for (const { item: rejected, message } of rejections) this.reject(rejected, { message });
  };
}

function rejectionOf({ _context: context }: State, item: RunToolApprovalItem) {
  const { functionToolStateKey: toolName = item.name } = item as { functionToolStateKey?: string };
  const callId = idOf(item);
  if (!toolName || !callId || context.isToolApproved({ toolName, callId }) !== false) return undefined;
  return { item, message: context.getRejectionMessage(toolName, callId) };
}

/** The protected agent may be one that has handed off, in this run or an earlier one. */
function isProtected({ _currentAgent: current, _generatedItems: items }: State): boolean {
  const agents = [current, ...items.flatMap((item) => ("agent" in item ? item.agent : []))];
  return targetOf(agents) !== undefined || agents.some((agent) => senders.has(agent));
}

function idOf({ rawItem }: RunToolApprovalItem): string | undefined {
  return "callId" in rawItem ? rawItem.callId : rawItem.id;
}
