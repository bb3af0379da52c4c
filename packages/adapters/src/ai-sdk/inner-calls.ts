import * as ai from "ai";
import { type Content, readContent, scalarsIn } from "../../../core/src/index.js";
import type { GatedCall } from "../../../instrumentation/src/index.js";
import { copyWith } from "../members.js";
import { isAsyncIterable } from "./tool-output.js";

// The calls that a tool makes, as in code mode. They pass neither the SDK's parser nor its approval hook.

interface InnerCall {
  readonly input: unknown;
  /** What the model's program passed, before the tool's schema. */
  readonly modelsInput: unknown;
}

const INNER = Symbol("inner call");
type Options = ai.ToolExecutionOptions<unknown> & { [INNER]?: InnerCall };

/** The tools to hand to a tool that calls them. Each tells `innerCallOf` about its calls. */
export function forCaller(tools: ai.ToolSet): ai.ToolSet {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, watched(tool)])) as ai.ToolSet;
}

/** Undefined for a call that the SDK makes. A tool may pass its own options on, so the input must match too. */
export function innerCallOf(input: unknown, options: Options): InnerCall | undefined {
  const inner = options[INNER];
  return inner?.input === input ? inner : undefined;
}

/** Asks the gate's approver, and then runs the call to its last output. */
export async function afterApprover(call: GatedCall, start: () => unknown, signal?: AbortSignal): Promise<unknown> {
  await call.screen();
  // The caller has given up, and has told the model that the call failed.
  if (signal?.aborted) call.refuse();
  signal?.throwIfAborted();
  const outputs = start();
  if (!isAsyncIterable(outputs)) return outputs;
  let last: unknown;
  for await (const output of outputs) last = output;
  return last;
}

/** A calling tool gets the whole `output`. Returns that if it has text which `toModelOutput` left out of `shown`. */
export function withHiddenText(output: unknown, shown: unknown): Content | undefined {
  const whole = readContent(output);
  const read = readContent(shown);
  const known = typeof shown === "string" ? `${shown}\n${read.text}` : read.text;
  // An MCP result's blocks have a `type`, which is no content.
  const valuesOf = (node: object) =>
    Object.entries(node).flatMap(([key, value]) => (key === "type" && value === "text" ? [] : [value]));
  const hides = scalarsIn(whole.value, { valuesOf }).some((each) => typeof each === "string" && !known.includes(each));
  return hides || whole.hidesText ? whole : undefined;
}

/** A copy of the tool that notes what its schema is given, and passes that on in the options of `execute`. */
function watched(tool: ai.Tool): ai.Tool {
  const { execute } = tool;
  if (!execute) return tool;
  const modelsInputs = new Map<unknown, unknown>();
  const schema = ai.asSchema(tool.inputSchema);
  const validate = async (given: unknown) => {
    const result = await (schema as Required<ai.Schema>).validate(given);
    if (result.success) modelsInputs.set(result.value, given);
    return result;
  };
  return copyWith(tool, {
    inputSchema: schema.validate ? ai.jsonSchema(() => schema.jsonSchema, { validate }) : schema,
    execute(input: unknown, options: Options): unknown {
      const passed: Options = { ...options, [INNER]: { input, modelsInput: modelsInputs.get(input) } };
      return execute.call(tool, input, passed);
    },
  });
}
