import { isObject, type Json } from "../../../../core/src/index.js";
import { UnreadableAnswer } from "../../exchange/answer-parts.js";
import type { JsonObject } from "../../http/json-body.js";
import { BLOCKS, fitStopReason } from "./anthropic-blocks.js";
import type { AnswerJudge, Send, ServerEvent, StreamFilter } from "./api.js";
import { type Part, PartQueue } from "./part-queue.js";
import { objectAt, objectsAt, refuseCallsIn, textAt } from "./shapes.js";

/** Filters a stream of Anthropic's Messages API. */
export class AnthropicFilter implements StreamFilter {
  ended = false;
  readonly #judge: AnswerJudge;
  readonly #send: (data: JsonObject) => void;
  readonly #queue: PartQueue;
  /** By the upstream's index. */
  readonly #open = new Map<Json | undefined, Part>();
  /** The events with the stop reason and the usage, which must follow every block. */
  readonly #last: JsonObject[] = [];
  #id: Json | undefined;

  constructor(judge: AnswerJudge, send: Send) {
    this.#judge = judge;
    this.#send = (data) => send({ name: String(data.type), data });
    this.#queue = new PartQueue(BLOCKS, judge, (event, index) => this.#send({ ...event, index }));
  }

  async take({ name, data }: ServerEvent): Promise<void> {
    if (this.ended || data === "[DONE]") return;
    data.type ??= name ?? null;
    switch (data.type) {
      case "message_start":
        return await this.#start(data);
      case "content_block_start":
        this.#open.set(data.index, await this.#queue.open(blockOf(objectAt(data, "content_block")), data));
        return;
      case "content_block_delta":
        return this.#add(this.#partOf(data), data);
      case "content_block_stop": {
        const part = this.#partOf(data);
        part.whole = true;
        this.#open.delete(data.index);
        if (data.incomplete) this.#queue.leaveOut(part, data);
        return this.#queue.pass(part, data);
      }
      case "message_delta":
        refuseCallsIn(data);
        this.#judge.countHeld(JSON.stringify(data).length);
        this.#last.push(data);
        return;
      case "message_stop":
        return await this.#stop(data);
      default:
        refuseCallsIn(data);
        this.ended = data.type === "error";
        return this.#send(data);
    }
  }

  /** When the provider's own code calls a tool, the message may come whole in its first event. */
  async #start(data: JsonObject): Promise<void> {
    const message = objectAt(data, "message");
    this.#id = message.id;
    const blocks = message.content ? objectsAt(message, "content") : [];
    const { stop_reason = null, stop_sequence = null, usage = null } = message;
    this.#send({ ...data, message: { ...message, content: [], stop_reason: null } });
    for (const block of blocks) await this.#queue.open(blockOf(block));
    if (stop_reason) this.#last.push({ type: "message_delta", delta: { stop_reason, stop_sequence }, usage });
  }

  #add(part: Part, data: JsonObject): void {
    const { value } = part;
    const delta = objectAt(data, "delta");
    if (delta.type === "text_delta" && value.type === "text") {
      value.text = this.#joined(value.text, textAt(delta, "text"));
      this.#queue.addText(part, textAt(delta, "text"));
    } else if (delta.type === "input_json_delta") {
      const piece = textAt(delta, "partial_json");
      if (piece) value.input = this.#joined(value.input, piece);
    } else if (delta.type === "citations_delta" && part.regenerated) {
      this.#judge.countHeld(JSON.stringify(delta).length);
      value.citations = [...(Array.isArray(value.citations) ? value.citations : []), delta.citation ?? null];
    } else if (part.regenerated) throw new UnreadableAnswer("a block has a delta of an unknown kind");
    else refuseCallsIn(data);
    this.#queue.pass(part, data);
  }

  async #stop(data: JsonObject): Promise<void> {
    const blocks = await this.#queue.end(this.#id);
    for (const event of this.#last) {
      if (isObject(event.delta)) fitStopReason(event.delta, blocks);
      this.#send(event);
    }
    this.#send(data);
    this.ended = true;
  }

  #joined(before: Json | undefined, piece: string): string {
    this.#judge.countHeld(piece.length);
    return typeof before === "string" ? before + piece : piece;
  }

  #partOf({ index }: JsonObject): Part {
    const part = this.#open.get(index);
    if (!part) throw new UnreadableAnswer("an event belongs to no open block");
    return part;
  }
}

/** A copy to add the deltas to. Clients read a call's input from its deltas, so one that came whole is sent as one. */
function blockOf(block: JsonObject): JsonObject {
  const { input } = block;
  const isWhole = block.type === "tool_use" && isObject(input) && Object.keys(input).length > 0;
  return isWhole ? { ...block, input: JSON.stringify(input) } : { ...block };
}
