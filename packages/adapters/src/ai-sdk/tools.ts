import type { Tool, ToolExecutionOptions, ToolSet } from "ai";
import { BlockedError } from "../../../instrumentation/src/blocked-error.js";
import type { RunningCall } from "../../../instrumentation/src/session/gated-call.js";
import { watchInnerAgents } from "./inner-agents.js";
import { readOutput } from "./messages.js";
import { localCallerOf } from "./offered-tools.js";
import type { Runs } from "./runs.js";

/** On a tool's options: the gate has let this call through, so a second layer of `protect` needn't. */
const ADMITTED = Symbol("admitted");
type Options = ToolExecutionOptions<unknown> & { [ADMITTED]?: { runs: Runs; name: string }[] };

export function gateTools(runs: Runs, tools: ToolSet): ToolSet {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, gateTool(runs, name, tool)])) as ToolSet;
}

function gateTool(runs: Runs, name: string, tool: Tool): Tool {
  const caller = localCallerOf(tool);
  const gatedCaller = caller && { ...caller, bind: (tools: ToolSet) => gateTool(runs, name, caller.bind(tools)) };
  const execute = gateExecute(runs, name, tool);
  if (!execute && !gatedCaller) return tool;
  // The SDK keeps some settings in properties that a spread would lose.
  return Object.create(Object.getPrototypeOf(tool), {
    ...Object.getOwnPropertyDescriptors(tool),
    ...(execute && { execute: { value: execute, enumerable: true, writable: true, configurable: true } }),
    ...(gatedCaller && { experimental_toolCaller: { value: gatedCaller } }),
  });
}

function gateExecute(runs: Runs, name: string, tool: Tool): Tool["execute"] {
  const { execute } = tool;
  if (!execute) return undefined;
  return (input: unknown, options: Options): unknown => {
    const admitted = options[ADMITTED] ?? [];
    if (admitted.some((by) => by.runs === runs && by.name === name)) return execute.call(tool, input, options);
    const { toolCallId, messages } = options;
    const call = beginWatched(() =>
      runs.ofMessages(messages).call({ id: toolCallId, tool: name, arguments: input }).begin(),
    );
    const succeed = async (output: unknown): Promise<unknown> => {
      call.finish(...(await readResult(tool, { toolCallId, input, output })));
      return output;
    };
    const fail = (error: unknown): never => {
      call.finish("error", error);
      throw error;
    };
    try {
      const passed: Options = { ...options, [ADMITTED]: [...admitted, { runs, name }] };
      const result: unknown = call.within(() => execute.call(tool, input, passed));
      return isAsyncIterable(result) ? relay(call, result, succeed) : Promise.resolve(result).then(succeed, fail);
    } catch (error) {
      return fail(error);
    }
  };
}

function beginWatched(start: () => RunningCall): RunningCall {
  try {
    const call = start();
    let unwatch: (() => void) | undefined = watchInnerAgents();
    return {
      ...call,
      finish: (outcome, value) => {
        unwatch?.();
        unwatch = undefined;
        call.finish(outcome, value);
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

/** The result as the model gets it, which is how it comes back in a history. */
async function readResult(
  tool: Tool,
  result: { toolCallId: string; input: unknown; output: unknown },
): Promise<["ok" | "error", unknown]> {
  const { output } = result;
  try {
    const { outcome, content } = tool.toModelOutput
      ? readOutput(await tool.toModelOutput(result))
      : { outcome: "ok", content: typeof output === "string" ? output : JSON.parse(JSON.stringify(output) ?? "null") };
    // An MCP tool returns its errors.
    const failed = outcome !== "ok" || (output as { isError?: unknown } | null | undefined)?.isError === true;
    return [failed ? "error" : "ok", content];
  } catch {
    // The SDK meets the same failure, and reports it.
    return ["error", output];
  }
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof (value as Partial<AsyncIterable<unknown>> | null | undefined)?.[Symbol.asyncIterator] === "function";
}
