import type { Tool, ToolResultPart } from "ai";
import type { ToolResult } from "../../../transcript/src/index.js";

/** Text, and the forms of a file or an image, such as `file-data`. The policy says how far these are trusted. */
const KNOWN_PART = /^(text$|file\b|image-)/;

/** What the model gets of a result, without the envelope. Anything of an unknown kind makes it a source. */
export function readOutput(output: ToolResultPart["output"]): ToolResult<unknown> {
  switch (output.type) {
    case "execution-denied":
      return { outcome: "stopped", content: null };
    case "error-text":
    case "error-json":
      return { outcome: "error", content: output.value };
    case "text":
    case "json":
      return { outcome: isMcpError(output.value) ? "error" : "ok", content: output.value };
    case "content": {
      const texts = output.value.flatMap((part) => (part.type === "text" ? part.text : []));
      return {
        outcome: "ok",
        content: texts.length === output.value.length ? texts.join("\n") : output.value,
        mark: output.value.every(({ type }) => KNOWN_PART.test(type)) ? undefined : "source",
      };
    }
    default:
      return { outcome: "ok", content: output, mark: "source" };
  }
}

/** A tool's return value as the model gets it, which is how it comes back in a history. */
export async function readReturned(
  tool: Tool,
  result: { toolCallId: string; input: unknown; output: unknown },
): Promise<ToolResult<unknown>> {
  const { output } = result;
  try {
    const read: ToolResult<unknown> = tool.toModelOutput
      ? readOutput(await tool.toModelOutput(result))
      : { outcome: "ok", content: typeof output === "string" ? output : JSON.parse(JSON.stringify(output) ?? "null") };
    // The tool has run, even if its output says that it was denied.
    return { ...read, outcome: read.outcome !== "ok" || isMcpError(output) ? "error" : "ok" };
  } catch {
    // The SDK meets the same failure, and reports it.
    return { outcome: "error", content: output };
  }
}

export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof (value as Partial<AsyncIterable<unknown>> | null | undefined)?.[Symbol.asyncIterator] === "function";
}

/** An MCP tool returns its errors. */
function isMcpError(output: unknown): boolean {
  return Object(output).isError === true;
}
