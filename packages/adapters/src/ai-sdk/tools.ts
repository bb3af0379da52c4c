import type { Tool, ToolExecutionOptions, ToolSet } from "ai";
import { BlockedError, type GatedCall } from "../../../instrumentation/src/index.js";
import { copyWith } from "../members.js";
import { readWithin } from "../read-within.js";
import { watchInnerAgents } from "./inner-agents.js";
import { afterApprover, forCaller, innerCallOf, withHiddenText } from "./inner-calls.js";
import { localCallerOf } from "./offered-tools.js";
import type { Run } from "./run.js";
import type { Runs } from "./runs.js";
import { isAsyncIterable, readReturned } from "./tool-output.js";

/** On a tool's options: the gate has let this call through, so a second layer of `protect` needn't. */
const ADMITTED = Symbol("admitted");
const TOOL_SEARCH = Symbol.for("vercel.ai.toolSearch");
type Options = ToolExecutionOptions<unknown> & { [ADMITTED]?: { runs: Runs; name: string }[] };

/** A call whose tool runs, and the ways to end it. */
interface Running {
  readonly call: GatedCall;
  readonly finish: GatedCall["finish"];
  /** Records the output as the model will get it, and passes it on. */
  succeed(output: unknown): Promise<unknown>;
}

export function gateTools(runs: Runs, tools: ToolSet): ToolSet {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, gateTool(runs, name, tool)])) as ToolSet;
}

/** For each step, the SDK replaces the `execute` of a `toolSearch()` with its own, which must be gated again. */
export function gateToolSearches(runs: Runs, tools: ToolSet): ToolSet {
  return gateTools(runs, Object.fromEntries(Object.entries(tools).filter(([, tool]) => TOOL_SEARCH in tool)));
}

/** `runsProgram` is for a tool that calls other tools, as in code mode, where it runs a program that the model wrote. */
function gateTool(runs: Runs, name: string, tool: Tool, runsProgram = false): Tool {
  const caller = localCallerOf(tool);
  const gatedCaller = caller && {
    ...caller,
    bind: (tools: ToolSet) =>
      gateTool(runs, name, caller.bind(forCaller({ ...tools, ...gateToolSearches(runs, tools) })), true),
  };
  const execute = gateExecute(runs, name, tool, runsProgram);
  if (!execute && !gatedCaller) return tool;
  return copyWith(tool, execute ? { execute } : {}, gatedCaller && { experimental_toolCaller: { value: gatedCaller } });
}

function gateExecute(runs: Runs, name: string, tool: Tool, runsProgram: boolean): Tool["execute"] {
  const { execute } = tool;
  if (!execute) return undefined;
  return (input: unknown, options: Options): unknown => {
    const admitted = options[ADMITTED] ?? [];
    if (admitted.some((by) => by.runs === runs && by.name === name)) return execute.call(tool, input, options);
    const { toolCallId, messages, abortSignal } = options;
    const run = runs.ofMessages(messages);
    const { gatedRun } = run;
    const inner = innerCallOf(input, options);
    const call = run.call({ id: toolCallId, tool: name, arguments: input }, inner?.modelsInput);
    const start = (): unknown => {
      const finish = begin(run, toolCallId, call);
      const succeed = async (output: unknown): Promise<unknown> => {
        const { outcome, content, mark } = await readReturned(tool, { toolCallId, input, output });
        if (mark === "source") call.distrust(mark);
        // The model wrote the program, which can put any value together.
        if (runsProgram && gatedRun.exposed) call.distrust("hearsay");
        finish(outcome, content);
        // The policy's trust covers only what `toModelOutput` shows. A calling tool also gets the rest, which is
        // untrusted.
        const whole = inner && tool.toModelOutput && withHiddenText(output, content);
        if (whole) gatedRun.input({ role: "agent", name, trust: "untrusted", content: whole });
        return output;
      };
      const passed: Options = { ...options, [ADMITTED]: [...admitted, { runs, name }] };
      return runAndFinish({ call, finish, succeed }, () => execute.call(tool, input, passed));
    };
    const asks = inner && call.decision.verdict === "ask" && gatedRun.hasApprover;
    return asks ? afterApprover(call, start, abortSignal) : start();
  };
}

/** Runs a tool's code, and ends its call whether that returns, streams or throws. */
function runAndFinish(running: Running, work: () => unknown): unknown {
  const { call, finish, succeed } = running;
  const fail = (error: unknown): never => {
    finish("error", error);
    throw error;
  };
  try {
    const result = call.within(work);
    return isAsyncIterable(result) ? relay(running, result) : Promise.resolve(result).then(succeed, fail);
  } catch (error) {
    return fail(error);
  }
}

/**
 * Starts the call, or throws if it is stopped. The returned function ends the call, and saves its mark for the stored
 * history.
 */
function begin(run: Run, id: string, call: GatedCall): Running["finish"] {
  const caller = run.gatedRun.enclosingCall;
  try {
    call.begin();
  } catch (error) {
    // The SDK shows an error's message to the model.
    throw error instanceof BlockedError ? new Error(error.messageForModel, { cause: error }) : error;
  }
  let unwatch: (() => void) | undefined = watchInnerAgents();
  return (outcome, value) => {
    if (!unwatch) return;
    unwatch();
    unwatch = undefined;
    call.finish(outcome, value);
    if (call.mark) run.markResult(id, call.mark);
    if (caller?.phase !== "running") return;
    // A tool that calls tools may pass on what they returned, and a history shows only its own result.
    if (call.exposes) caller.countAsSource();
    if (call.mark === "hearsay") caller.distrust("hearsay");
  };
}

/** Passes on each output of a tool that streams. The model gets only the last. */
async function* relay({ call, finish, succeed }: Running, outputs: AsyncIterable<unknown>): AsyncGenerator<unknown> {
  let last: unknown;
  try {
    for await (last of readWithin(call, outputs)) yield last;
    await succeed(last);
  } catch (error) {
    finish("error", error);
    throw error;
  } finally {
    // This takes effect only if the reader left early, since a call finishes once.
    finish("error", last);
  }
}
