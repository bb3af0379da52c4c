import type { ApplyPatchResult, ShellResult } from "@openai/agents";
import * as sdk from "@openai/agents";
import { shellOutcome } from "./items.js";
import type { Answer, State } from "./run-state.js";
import type { ToolUse } from "./tool-use.js";

// Copies, for one call each, of the SDK's shell, patch and computer tools.

type ShellTool = Answer["shellActions"][number]["shell"];
type PatchTool = Answer["applyPatchActions"][number]["applyPatch"];
type ComputerAction = Answer["computerActions"][number];

export function gateShell(tool: ShellTool, use: ToolUse): ShellTool {
  const { shell } = tool;
  if (!shell) return tool;
  const run: typeof shell.run = (action) =>
    use.execute<ShellResult>({
      run: () => shell.run(action),
      read: ({ output = [] }) => ({ outcome: shellOutcome(output), content: output }),
      refusal: (stderr) => ({ output: [{ stdout: "", stderr, outcome: { type: "exit", exitCode: null } }] }),
    });
  return { ...tool, ...approvals(tool, use), shell: { run } } as ShellTool;
}

export function gatePatch(tool: PatchTool, use: ToolUse): PatchTool {
  const { editor } = tool;
  const edit = (run: () => ReturnType<typeof editor.createFile>) =>
    use.execute<ApplyPatchResult>({
      run: async () => (await run()) ?? {},
      read: ({ status, output }) => ({ outcome: status === "failed" ? "error" : "ok", content: output ?? "" }),
      refusal: (output) => ({ status: "failed", output }),
    });
  return {
    ...tool,
    ...approvals(tool, use),
    editor: {
      createFile: (...given) => edit(() => editor.createFile(...given)),
      updateFile: (...given) => edit(() => editor.updateFile(...given)),
      deleteFile: (...given) => edit(() => editor.deleteFile(...given)),
    },
  };
}

/** The SDK keeps each run's computer under the tool's identity, so a call that may run gets the tool itself. */
export function gateComputer({ computer: tool, toolCall }: ComputerAction, use: ToolUse, state: State): typeof tool {
  use.onComputer = true;
  const context = state._context;
  const sdkWouldRun = context.isToolApproved({ toolName: tool.name, callId: use.id }) === true;
  if (!use.stopped || (sdkWouldRun && use.takeApproval())) return tool;
  // After `alwaysApprove` the SDK would run the call without asking, so it is rejected, as it is when it can't wait for
  // a person.
  if (sdkWouldRun || !use.defer())
    context.rejectTool(new sdk.RunToolApprovalItem(toolCall, state._currentAgent, tool.name), {
      message: use.gated.messageForModel,
    });
  return {
    ...tool,
    needsApproval: async () => true,
    computer: () => Promise.reject(new Error(use.gated.messageForModel)),
  };
}

/** `onApproval` decides by rule. It may reject a call that the gate asks about, but not approve it. */
function approvals<Given extends unknown[]>(
  tool: { needsApproval(...given: Given): Promise<boolean>; onApproval?: ShellTool["onApproval"] },
  use: ToolUse,
): typeof tool {
  let appAsks = false;
  return {
    async needsApproval(...given) {
      appAsks = await tool.needsApproval(...given);
      return use.needsApproval(async () => appAsks);
    },
    async onApproval(...given) {
      const decision = appAsks ? await tool.onApproval?.(...given) : undefined;
      // With no `approve`, the SDK leaves the call to a person.
      return decision && !(decision.approve && use.gated.pending) ? decision : ({} as { approve: boolean });
    },
  };
}
