// Writes hook events as the three programs do. test/agents checks the same against the real ones.

export interface Call {
  readonly id: string;
  readonly tool: string;
  readonly input: unknown;
}

export interface Program {
  readonly name: string;
  /** What it is told for the verdict `ask`. */
  readonly asks: "ask" | "deny";
  shell(id: string, command: string): Call;
  prompt(text: string): object;
  before(call: Call): object;
  after(call: Call, result: string): object;
  /** Undefined if the program sends nothing for a tool's error. */
  failed?(call: Call, error: string): object;
  /** What follows a call that the hook stopped. */
  refused(call: Call, reason: string): object[];
  readonly answered: object;
  /** Reads the hook's standard output. */
  read(output: string): { decision: string; forModel: string; forPerson: string };
}

const named = ({ id, tool, input }: Call) => ({ tool_name: tool, tool_input: input, tool_use_id: id });

export const start = (source = "startup") => ({ hook_event_name: "SessionStart", source });

export const batch = (...results: [Call, unknown][]) => ({
  hook_event_name: "PostToolBatch",
  tool_calls: results.map(([call, response]) => ({ ...named(call), tool_response: response })),
});

export const codex: Program = {
  name: "codex",
  asks: "deny",
  shell: (id, command) => ({ id, tool: "Bash", input: { command } }),
  prompt: (prompt) => ({ hook_event_name: "UserPromptSubmit", prompt }),
  before: (call) => ({ hook_event_name: "PreToolUse", ...named(call) }),
  after: (call, result) => ({ hook_event_name: "PostToolUse", ...named(call), tool_response: result }),
  refused: () => [],
  answered: { hook_event_name: "Stop", last_assistant_message: "Done." },
  read(output) {
    const { hookSpecificOutput: own, systemMessage } = JSON.parse(output);
    return { decision: own.permissionDecision, forModel: own.permissionDecisionReason, forPerson: systemMessage };
  },
};

export const claudeCode: Program = {
  ...codex,
  name: "claude-code",
  asks: "ask",
  after: (call, result) => ({ ...codex.after(call, result), permission_mode: "default" }),
  failed: (call, error) => ({ hook_event_name: "PostToolUseFailure", ...named(call), error }),
  refused: (call, reason) => [batch([call, reason])],
};

const unnamed = ({ tool, input }: Call) => ({ tool_name: tool, tool_input: input });

export const gemini: Program = {
  name: "gemini",
  asks: "deny",
  shell: (id, command) => ({ id, tool: "run_shell_command", input: { command } }),
  prompt: (prompt) => ({ hook_event_name: "BeforeAgent", prompt }),
  before: (call) => ({ hook_event_name: "BeforeTool", ...unnamed(call) }),
  after: (call, result) => ({
    hook_event_name: "AfterTool",
    ...unnamed(call),
    tool_response: {
      llmContent: [{ text: `<untrusted_context>\n${result}\n</untrusted_context>` }],
      returnDisplay: "",
    },
  }),
  failed: (call, message) => ({
    hook_event_name: "AfterTool",
    ...unnamed(call),
    tool_response: { llmContent: message, error: { message, type: "execution_failed" } },
  }),
  refused: () => [],
  answered: { hook_event_name: "AfterAgent", prompt_response: "Done." },
  read(output) {
    const { decision, reason, systemMessage } = JSON.parse(output);
    return { decision, forModel: reason, forPerson: systemMessage };
  },
};

export const PROGRAMS = [claudeCode, codex, gemini];
