import type { RunnableConfig } from "@langchain/core/runnables";
import type { ModelCall } from "../../../instrumentation/src/index.js";
import { declared, isFields, withRenamed } from "../renamed-arguments.js";
import {
  type Call,
  interopParseAsync,
  isInteropZodSchema,
  isRunnableToolLike,
  ToolInputParsingException,
} from "./framework.js";
import { describeTool } from "./offered-tools.js";

// LangChain changes a call's arguments on their way to the tool's body: it unwraps them, and parses them with the
// tool's schema. The adapter does both first, so that the gate judges the outcome, and hands the body that very value.

export interface Invokable {
  readonly name: string;
  readonly schema?: unknown;
  invoke(input: unknown, config?: RunnableConfig): Promise<unknown>;
}

export type ToolInput =
  /** The tool has no zod schema, and its body gets what the model gave. */
  | { readonly kind: "plain"; readonly given: unknown }
  | { readonly kind: "invalid"; readonly given: unknown }
  | { readonly kind: "parsed"; readonly given: unknown; readonly parsed: unknown };

/** LangChain takes arguments with `type: "tool_call"` for a whole call, and uses the `args` and the `id` in them. */
export function unwrap(args: unknown): unknown {
  return isWholeCall(args) ? unwrap(Object(args).args) : args;
}

/** A call as the model made it, with no schema applied. */
export function toCall({ id, name, args }: Call): ModelCall {
  return { id: id ?? "", tool: name, arguments: unwrap(args) };
}

export async function parseInput(tool: Invokable, args: unknown): Promise<ToolInput> {
  const inner = unwrap(args);
  const takesOneString = Object.keys(Object(describeTool(tool).schema).properties ?? {}).join() === "input";
  const given = (typeof inner === "string" || inner == null) && takesOneString ? { input: inner } : inner;
  if (!isInteropZodSchema(tool.schema)) return { kind: "plain", given };
  try {
    return { kind: "parsed", given, parsed: await interopParseAsync(tool.schema, given) };
  } catch {
    return { kind: "invalid", given };
  }
}

/** What the gate judges of a tool's input: the value that its body gets, and any argument that was renamed. */
export function judgedForm(tool: Invokable, input: ToolInput): unknown {
  if (input.kind !== "parsed") return input.given;
  const { given, parsed } = input;
  const { schema } = describeTool(tool);
  // A string tool's body gets the bare string, which the model and the policy know as `input`.
  const isBare = typeof parsed !== "object" && isFields(given) && "input" in given;
  if (isBare && Object.keys(declared(given, schema)).length === 1) return { input: parsed };
  return withRenamed(parsed, given, schema);
}

/** Runs the tool without parsing again: a default such as a random id would come out differently the second time. */
export function invokeWith(tool: Invokable, call: Call, input: ToolInput, config: RunnableConfig): Promise<unknown> {
  const whole = { ...call, args: input.given };
  if (input.kind === "plain") return tool.invoke(whole, config);
  const parsed = (): unknown => {
    if (input.kind === "parsed" && !(isRunnableToolLike(tool) && isWholeCall(input.parsed))) return input.parsed;
    throw new ToolInputParsingException(
      "Received tool input did not match expected schema",
      JSON.stringify(whole.args),
    );
  };
  // A tool that was made from a runnable parses only a whole call, and passes anything else on.
  if (isRunnableToolLike(tool)) return (tool as Invokable).invoke(parsed(), config);
  if (!hasStandardInvoke(tool)) return tool.invoke(whole, config);
  const changes = {
    // The empty JSON Schema accepts anything. For invalid input the real one stays, and words the error for the model.
    schema: input.kind === "parsed" ? {} : tool.schema,
    _call: (_: unknown, ...rest: unknown[]) => Object(tool)._call(parsed(), ...rest),
  };
  return standIn(tool, changes).invoke(whole, config);
}

/** The tool with some members replaced. Its own getters still run on the tool itself, which has the private fields. */
export function standIn<Tool extends object>(tool: Tool, changes: object): Tool {
  return new Proxy(tool, { get: (_, key) => Reflect.get(Object.hasOwn(changes, key) ? changes : tool, key) });
}

function isWholeCall(value: unknown): boolean {
  return Object(value).type === "tool_call";
}

/**
 * Whether `invoke` is StructuredTool's own, which parses and then runs `_call`. It is the first class to have `call`.
 * `instanceof` wouldn't do: an app that uses `require` has a second copy of the class.
 */
function hasStandardInvoke(tool: Invokable): boolean {
  let standard: unknown;
  for (let at: Invokable | null = tool; at; at = Object.getPrototypeOf(at)) {
    if (Object.hasOwn(at, "call")) standard = at.invoke;
  }
  return tool.invoke === standard && "_call" in tool;
}
