import { isObject, type Json } from "../../../../core/src/index.js";
import type { JsonObject } from "../../http/json-body.js";
import type { AnswerJudge, Send, ServerEvent, StreamFilter } from "./api.js";
import { type Part, PartQueue } from "./part-queue.js";
import { ITEMS, setOutput } from "./responses-items.js";
import { objectAt, objectsAt, refuseCallsIn, textAt } from "./shapes.js";

/** The events of text and thoughts, which are safe even if no item was opened for them. */
const OF_TEXT = /^response\.(?:output_text|content_part|refusal|reasoning)/;
const OF_CLIENT_CALL = /^response\.(?:function_call|custom_tool_call)/;

/** Filters a stream of the Responses API. */
export class ResponsesFilter implements StreamFilter {
  ended = false;
  readonly #judge: AnswerJudge;
  readonly #sendEvent: Send;
  readonly #queue: PartQueue;
  /** By the upstream's index, or by the item's id where an event has none. */
  readonly #open = new Map<Json | undefined, Part>();
  #sent = 0;

  constructor(judge: AnswerJudge, send: Send) {
    this.#judge = judge;
    this.#sendEvent = send;
    this.#queue = new PartQueue(ITEMS, judge, (event, output_index) => this.#send({ ...event, output_index }));
  }

  async take({ name, data }: ServerEvent): Promise<void> {
    if (data === "[DONE]") return this.ended ? this.#sendEvent({ data }) : undefined;
    if (this.ended) return;
    data.type ??= name ?? null;
    if (data.type === "response.output_item.added") {
      const item = objectAt(data, "item");
      this.#open.set(data.output_index ?? item.id, await this.#queue.open(item, data));
    } else if (data.type === "response.output_item.done") await this.#finishItem(data);
    else if (data.type === "response.completed" || data.type === "response.incomplete") await this.#finish(data);
    else if (isObject(data.response)) {
      // An event with the whole response, sent at the start or on failure. Any output in it is unjudged, so it is
      // removed.
      if (data.response.output) setOutput(data.response, []);
      this.ended = data.type === "response.failed";
      this.#send(data);
    } else this.#passOther(data);
  }

  async #finishItem(data: JsonObject): Promise<void> {
    const item = objectAt(data, "item");
    const key = data.output_index ?? item.id;
    const part = this.#open.get(key);
    this.#open.delete(key);
    if (!part) return void (await this.#queue.open(item));
    this.#judge.countHeld(JSON.stringify(item).length);
    this.#queue.complete(part, item);
    this.#queue.pass(part, data);
  }

  #passOther(data: JsonObject): void {
    const type = String(data.type);
    if (OF_CLIENT_CALL.test(type)) return;
    refuseCallsIn(data);
    const key = data.output_index ?? data.item_id;
    const part = this.#open.get(key);
    if (part && key !== undefined) {
      if (type === "response.output_text.delta" && !data.content_index)
        this.#queue.addText(part, textAt(data, "delta"));
      this.#queue.pass(part, data);
    } else if (OF_TEXT.test(type) ? !this.#judge.holdsText : key === undefined) {
      this.ended = type === "error";
      this.#send(data);
    }
  }

  /** The last event lists every item again, and some clients read only that list. */
  async #finish(data: JsonObject): Promise<void> {
    const response = objectAt(data, "response");
    const listed = response.output ? objectsAt(response, "output") : [];
    const streamed = [...this.#queue.parts];
    for (const item of listed) {
      const at = streamed.findIndex(({ value }) => value.type === item.type && value.call_id === item.call_id);
      const [part] = at < 0 ? [] : streamed.splice(at, 1);
      if (!part) await this.#queue.open(item);
      else if (!part.whole || !part.regenerated) this.#queue.complete(part, item);
    }
    const passed = await this.#queue.end(response.id);
    if (listed.length > 0) setOutput(response, passed);
    this.#send(data);
    this.ended = true;
  }

  #send(data: JsonObject): void {
    this.#sendEvent({ name: String(data.type), data: { ...data, sequence_number: this.#sent++ } });
  }
}
