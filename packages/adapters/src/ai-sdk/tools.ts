import type { Tool, ToolExecutionOptions, ToolSet } from "ai";
import {
  BlockedError,
  currentScope,
  type GatedCall,
  marksSource,
  type RunningCall,
  type ToolCall,
} from "../../../instrumentation/src/index.js";
import { watchInnerAgents } from "./inner-agents.js";
import { afterApprover, forCaller, innerCallOf, withHiddenText } from "./inner-calls.js";
import { localCallerOf } from "./offered-tools.js";
import type { Run } from "./run.js";
import type { Runs } from "./runs.js";
import { copyTool } from "./tool-copy.js";
import { isAsyncIterable, readReturned } from "./tool-output.js";

/** On a tool's options: the gate has let this call through, so a second layer of `protect` needn't. */
const ADMITTED = Symbol("admitted");
const TOOL_SEARCH = Symbol.for("vercel.ai.toolSearch");
type Options = ToolExecutionOptions<unknown> & { [ADMITTED]?: { runs: Runs; name: string }[] };

export function gateTools(runs: Runs, tools: ToolSet): ToolSet {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, gateTool(runs, name, tool)])) as ToolSet;
}

/** For each step, the SDK replaces the `execute` of a `toolSearch()` with its own, which must be gated again. */
export function gateToolSearches(runs: Runs, tools: ToolSet): ToolSet {
  return gateTools(runs, Object.fromEntries(Object.entries(tools).filter(([, tool]) => TOOL_SEARCH in tool)));
}

function gateTool(runs: Runs, name: string, tool: Tool, runsProgram = false): Tool {
  const caller = localCallerOf(tool);
  const gatedCaller = caller && {
    ...caller,
    bind: (tools: ToolSet) =>
      gateTool(runs, name, caller.bind(forCaller({ ...tools, ...gateToolSearches(runs, tools) })), true),
  };
  const execute = gateExecute(runs, name, tool, runsProgram);
  if (!execute && !gatedCaller) return tool;
  return copyTool(tool, execute ? { execute } : {}, gatedCaller && { experimental_toolCaller: { value: gatedCaller } });
}

function gateExecute(runs: Runs, name: string, tool: Tool, runsProgram: boolean): Tool["execute"] {
  const { execute } = tool;
  if (!execute) return undefined;
  return (input: unknown, options: Options): unknown => {
    const admitted = options[ADMITTED] ?? [];
    if (admitted.some((by) => by.runs === runs && by.name === name)) return execute.call(tool, input, options);
    const { toolCallId, messages, abortSignal } = options;
    const run = runs.ofMessages(messages);
    const { request } = run.session;
    const inner = innerCallOf(input, options);
    const toolCall: ToolCall = { id: toolCallId, tool: name, arguments: input };
    const gated = run.call(toolCall, inner?.modelsInput);
    const start = (): unknown => {
      const call = begin(run, toolCall, gated);
      const succeed = async (output: unknown): Promise<unknown> => {
        const { outcome, content, mark } = await readReturned(tool, { toolCallId, input, output });
        if (mark === "source") call.distrust(mark);
        // The model wrote the program, which can put any value together.
        if (runsProgram && request.use(({ engine }) => engine.log.exposedByNextTurn)) call.distrust("hearsay");
        call.finish(outcome, content);
        // The policy speaks only for what `toModelOutput` shows.
        const whole = inner && tool.toModelOutput && withHiddenText(output, content);
        if (whole) request.input({ role: "agent", name, trust: "untrusted", content: whole });
        return output;
      };
      const passed: Options = { ...options, [ADMITTED]: [...admitted, { runs, name }] };
      return follow(call, () => execute.call(tool, input, passed), succeed);
    };
    const asks = inner && gated.decision.verdict === "ask" && request.settings.approver;
    return asks ? afterApprover(gated, start, abortSignal) : start();
  };
}

/** Runs a tool's code, and ends its call whether that returns, streams or throws. */
function follow(call: RunningCall, work: () => unknown, succeed: (output: unknown) => Promise<unknown>): unknown {
  const fail = (error: unknown): never => {
    call.finish("error", error);
    throw error;
  };
  try {
    const result = call.within(work);
    return isAsyncIterable(result) ? relay(call, result, succeed) : Promise.resolve(result).then(succeed, fail);
  } catch (error) {
    return fail(error);
  }
}

/** Starts the call if the gate lets it, and keeps its result's mark for the stored history. */
function begin(run: Run, toolCall: ToolCall, gated: GatedCall): RunningCall {
  const { request } = run.session;
  const scope = currentScope();
  const caller = scope?.request === request ? scope.call : undefined;
  try {
    const call = gated.begin();
    let unwatch: (() => void) | undefined = watchInnerAgents();
    return {
      ...call,
      finish: (outcome, value) => {
        if (!unwatch) return;
        unwatch();
        unwatch = undefined;
        call.finish(outcome, value);
        const mark = call.mark();
        if (mark) run.marks.keep(toolCall.id, mark);
        if (caller?.phase !== "running") return;
        // A tool that calls tools may pass on what they returned, and a history shows only its own result.
        const untrusted = request.settings.policy.tool(toolCall.tool).output !== "trusted";
        caller.tainted ||= untrusted || marksSource(mark) || mark === "error";
        caller.hearsay ||= mark === "hearsay";
      },
    };
  } catch (error) {
    // The SDK shows an error's message to the model.
    throw error instanceof BlockedError ? new Error(error.messageForModel, { cause: error }) : error;
  }
}

/** Passes on each output of a tool that streams. The model gets only the last. */
async function* relay(
  call: RunningCall,
  outputs: AsyncIterable<unknown>,
  succeed: (output: unknown) => Promise<unknown>,
): AsyncGenerator<unknown> {
  let last: unknown;
  try {
    const iterator = call.within(() => outputs[Symbol.asyncIterator]());
    const within: AsyncIterator<unknown> = {
      next: () => call.within(() => iterator.next()),
      return: async () => (await call.within(() => iterator.return?.())) ?? { done: true, value: undefined },
    };
    for await (last of { [Symbol.asyncIterator]: () => within }) yield last;
    await succeed(last);
  } catch (error) {
    call.finish("error", error);
    throw error;
  } finally {
    // Counts only if the reader left early.
    call.finish("error", last);
  }
}
