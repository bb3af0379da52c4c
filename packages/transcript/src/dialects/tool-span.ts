import type { Json } from "../../../core/src/index.js";
import { asCut, capture, readable, textOf } from "../messages/attribute-values.js";
import type { Captured } from "../messages/message.js";
import { readArguments } from "../messages/tool-arguments.js";
import { readResult, toolMessageIn } from "../messages/tool-result.js";
import type { SpanView, ToolObservation } from "../spans/observation.js";

export interface ToolAttributes {
  readonly tool: Json | undefined;
  /** The tool's name if `tool` is missing. The default is the span's name. */
  readonly fallbackName?: Json | undefined;
  readonly id?: Json | undefined;
  readonly arguments?: Json | undefined;
  readonly result?: Json | undefined;
  /** The instrumentation says that it recorded only a part of the arguments, or of the result. */
  readonly argumentsCut?: boolean | undefined;
  readonly resultCut?: boolean | undefined;
  readonly failed?: boolean;
  readonly description?: Json | undefined;
  readonly schema?: Json | undefined;
}

/** Exceptions by which a framework pauses or refuses a call before it runs. */
const NOT_RUN = /(?:^|\.)(?:ApprovalRequired|CallDeferred|ToolInputGuardrailTripwireTriggered)$/;

/** A span that is named after a class, a method or an operation: `DynamicStructuredTool`, `FunctionTool.call`, `tool`. */
const NAMES_NO_TOOL = /^(?:\w*(?:Structured|Dynamic|Function|Base)Tool|(?:execute_)?tool|)$|Tool\./i;

/** Builds a tool span's observation from the attributes that a dialect found. */
export function observeTool(span: SpanView, found: ToolAttributes): ToolObservation {
  const given = readArguments(found.arguments);
  const args = found.argumentsCut ? asCut(given) : given;
  // Decoding a result twice is slow, and few are LangChain's or LlamaIndex's.
  const mayBeMessage = typeof found.result !== "string" || /ToolMessage|tool_call_id|"raw_output"/.test(found.result);
  const { content, partial }: Captured = mayBeMessage ? capture(found.result) : {};
  const message = toolMessageIn(content ?? partial);
  const tool = textOf(found.tool) ?? nameOf(textOf(found.fallbackName) ?? span.name, message?.tool);
  const id = textOf(found.id) ?? message?.id;
  const read = readResult(message ? message.content : found.result, { id, tool });
  const result = found.resultCut || (message && partial !== undefined) ? asCut(read) : read;
  const exception = span.events.find(({ name }) => name === "exception")?.attributes;
  const errorType = textOf(span.attributes["error.type"]);
  const failed = span.failed || found.failed === true || message?.failed === true || errorType !== undefined;
  // Later Pydantic AI releases don't record a deferral as an error.
  const raised = span.attributes["pydantic_ai.tool.deferral.name"] ?? errorType ?? exception?.["exception.type"];
  const stopped = result.outcome === "stopped" || NOT_RUN.test(String(raised));
  const error = failed ? (textOf(exception?.["exception.message"]) ?? textOf(span.statusMessage)) : undefined;
  const description = textOf(found.description);
  const schema = readable(found.schema);
  return {
    kind: "tool",
    tool,
    id,
    arguments: args.content,
    partialArguments: args.partial,
    outcome: stopped ? "stopped" : failed ? "error" : result.outcome,
    result: result.content === undefined && result.partial === undefined ? error : result.content,
    partialResult: result.partial,
    mark: result.mark,
    definition: description === undefined && schema === undefined ? undefined : { name: tool, description, schema },
  };
}

/** A page that a tool fetched may look like an envelope, so the name in one counts only if the span gives no other. */
function nameOf(onSpan: string, inEnvelope: string | undefined): string {
  if (inEnvelope === undefined) return onSpan;
  // Instrumentation may add to the name, as in `send_2`, `send.tool` or `Tool: send`.
  const isDecorated = onSpan
    .replace(/_\d+$/, "")
    .split(/[\s.:]+/)
    .includes(inEnvelope);
  return isDecorated || NAMES_NO_TOOL.test(onSpan) ? inEnvelope : onSpan;
}
