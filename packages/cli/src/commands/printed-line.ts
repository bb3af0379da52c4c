import { InvalidArgumentError } from "commander";
import type { ReplayLine, StoredConversation } from "../../../analysis/src/index.js";
import { decodeJson, isObject } from "../../../core/src/index.js";

/** What `explain` uses of a line that `serve`, `proxy` or `replay --json` printed. */
export interface PrintedLine extends Pick<ReplayLine, "conversation" | "call"> {
  readonly tool?: string | undefined;
  readonly verdict?: string | undefined;
  readonly traceId?: string | undefined;
  readonly spanId?: string | undefined;
}

/** Parses `--line`: a printed line, or a verdict span's attributes as a JSON object. */
export function parseLine(text: string): PrintedLine {
  // A log viewer may have put a time or a pod's name in front.
  const fields = decodeJson(text.slice(text.indexOf("{")));
  const field = (...names: string[]): string | undefined => {
    const value = names.map((name) => (isObject(fields) ? fields[name] : undefined)).find((each) => each !== undefined);
    return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
  };
  const conversation = field("conversation", "gen_ai.conversation.id");
  const call = field("call", "spangate.call.number");
  if (conversation === undefined || !/^\d+$/.test(call ?? "")) {
    throw new InvalidArgumentError("Give one JSON line for a call, as spangate serve prints it, in single quotes.");
  }
  const [tool, verdict] = [field("tool", "gen_ai.tool.name"), field("verdict", "spangate.verdict")];
  return { conversation, call: Number(call), tool, verdict, traceId: field("traceId"), spanId: field("spanId") };
}

/**
 * The number of a line's call in the conversation as it was read here. The command that printed the line may have seen
 * more or less of the conversation, and numbered its calls differently, so the call is found by its span.
 */
export function callOf({ steps }: StoredConversation, { call, tool, spanId }: PrintedLine): number {
  const onSpan = steps
    .filter((step) => step.kind === "call")
    .flatMap((step, at) => (spanId !== undefined && step.span?.spanId === spanId && step.tool === tool ? at : []));
  return onSpan.includes(call) ? call : (onSpan[0] ?? call);
}
