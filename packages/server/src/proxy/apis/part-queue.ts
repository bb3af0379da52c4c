import { isClientCall, UnreadableAnswer } from "../../exchange/answer-parts.js";
import type { JsonObject } from "../../http/json-body.js";
import type { Answer, AnswerJudge } from "./api.js";
import { editParts, type PartList, readParts } from "./part-list.js";
import { PlainStart } from "./plain-start.js";
import { textAt } from "./shapes.js";

/** How an API streams its parts. The events that it makes have no index yet. */
export interface PartStream extends PartList {
  holdsText(part: JsonObject): boolean;
  opening(part: JsonObject): JsonObject;
  /** The events that add to a part's first text. */
  moreText(part: JsonObject, text: string, isFirst: boolean): JsonObject[];
  /** The events after `opening` that give the whole part, but for what was `sent` of its first text. */
  rest(part: JsonObject, sent: string): JsonObject[];
}

/** One block or item of a streamed answer. */
export interface Part {
  /** As much of it as has come. */
  value: JsonObject;
  whole: boolean;
  readonly isCall: boolean;
  /** The upstream's events for it are dropped. New ones are made from what was judged. */
  readonly regenerated: boolean;
  /** Its place in the client's answer, once it has one. */
  index?: number;
  readonly waiting: JsonObject[];
  /** The event that ended it, if that tells the client to drop it. */
  leftOutBy?: JsonObject;
}

/**
 * Calls can be judged and sent before the answer ends, but each time the whole answer is read again. After this many
 * times, the remaining calls wait for the end.
 */
const EARLY_RELEASES = 8;

/**
 * Keeps a streamed answer's parts in order while some of them wait. A call waits until it is whole and something else
 * follows it, or the answer ends. Text waits if its links must be checked. Any other part waits only behind those.
 */
export class PartQueue {
  readonly parts: Part[] = [];
  readonly #api: PartStream;
  readonly #judge: AnswerJudge;
  readonly #send: (event: JsonObject, index: number) => void;
  #held: Part[] = [];
  #nextIndex = 0;
  #releases = 0;
  /** The first text part that is held back. Its words are still sent up to the first possible link. */
  #begun: { readonly part: Part; readonly start: PlainStart } | undefined;

  constructor(api: PartStream, judge: AnswerJudge, send: (event: JsonObject, index: number) => void) {
    this.#api = api;
    this.#judge = judge;
    this.#send = send;
  }

  /** Adds a part. With no `opening` event it came whole, and its events are made later. @throws UnreadableAnswer */
  async open(value: JsonObject, opening?: JsonObject): Promise<Part> {
    const isCall = isClientCall(value);
    const mayRelease = !isCall && this.#held.length > 0 && this.#releases < EARLY_RELEASES;
    if (mayRelease && this.#held.every((part) => part.isCall && part.whole)) await this.#releaseCalls();
    this.#judge.countHeld(JSON.stringify(value).length);
    const isHeldText = this.#judge.holdsText && this.#api.holdsText(value);
    const part: Part = { value, whole: !opening, isCall, regenerated: isCall || isHeldText || !opening, waiting: [] };
    this.parts.push(part);
    const isNext = this.#held.length === 0;
    if (part.regenerated || !isNext) this.#held.push(part);
    else part.index = this.#nextIndex++;
    if (opening) this.pass(part, opening);
    if (isHeldText && isNext) {
      this.#begun = { part, start: new PlainStart() };
      part.index = this.#nextIndex++;
      this.#send(this.#api.opening(value), part.index);
    }
    return part;
  }

  /** Passes on one of a part's own events, now or when its turn comes. */
  pass(part: Part, event: JsonObject): void {
    if (part.regenerated) return;
    if (part.index !== undefined) this.#send(event, part.index);
    else {
      this.#judge.countHeld(JSON.stringify(event).length);
      part.waiting.push(event);
    }
  }

  /** Takes a part's whole value, for an API that sends it at the part's end. @throws UnreadableAnswer */
  complete(part: Part, value: JsonObject): void {
    if (value.type !== part.value.type || (!part.isCall && isClientCall(value)))
      throw new UnreadableAnswer("a part changed its kind after it had begun");
    part.value = value;
    part.whole = true;
  }

  /**
   * Withdraws the latest part, which the model didn't finish. The client reuses its index for the next part. If it is a
   * call, the client never gets it.
   */
  leaveOut(part: Part, ending: JsonObject): void {
    if (part !== this.parts.at(-1)) throw new UnreadableAnswer("a part was withdrawn after another had begun");
    part.leftOutBy = ending;
    if (part.isCall) for (const list of [this.parts, this.#held]) list.pop();
    else if (!this.#held.includes(part)) this.#nextIndex--;
  }

  /** When an event adds to a part's first text, call this as well as `pass`. */
  addText(part: Part, text: string): void {
    if (part !== this.#begun?.part) return;
    this.#judge.countHeld(text.length);
    const isFirst = this.#begun.start.sent === "";
    const plain = this.#begun.start.add(text);
    if (plain) for (const event of this.#api.moreText(part.value, plain, isFirst)) this.#send(event, part.index ?? 0);
  }

  /** Judges the whole answer, and sends what still waits. Returns the parts as the client has them. */
  async end(id?: Answer["id"]): Promise<JsonObject[]> {
    const values = this.parts.map(({ value }) => value);
    const passed = editParts(this.#api, values, await this.#judge.judgeAnswer(readParts(this.#api, values), true));
    const [firstText] = this.#begun ? this.#api.textsIn(this.#begun.part.value) : [];
    if (firstText && this.#begun) firstText.text = this.#begun.start.completedBy(textAt(firstText, "text"));
    this.#judge.notePassed({ ...readParts(this.#api, passed), id });
    const [before, after] = [new Set(values), new Set(passed)];
    for (const part of this.#held) if (after.has(part.value)) this.#release(part);
    for (const value of passed)
      if (!before.has(value)) this.#release({ value, whole: true, isCall: false, regenerated: true, waiting: [] });
    return passed;
  }

  async #releaseCalls(): Promise<void> {
    this.#releases++;
    const answer = readParts(
      this.#api,
      this.parts.map(({ value }) => value),
    );
    const { decisions } = await this.#judge.judgeAnswer(answer, false);
    const stopped = new Set(answer.calls.filter((_, at) => !decisions[at]?.runs));
    for (const part of this.#held.splice(0)) if (!stopped.has(part.value)) this.#release(part);
  }

  #release(part: Part): void {
    const { value, regenerated, waiting } = part;
    const sent = part === this.#begun?.part ? this.#begun.start.sent : undefined;
    const opening = sent === undefined ? [this.#api.opening(value)] : [];
    part.index ??= this.#nextIndex++;
    const events = regenerated ? [...opening, ...this.#api.rest(value, sent ?? "")] : waiting.splice(0);
    for (const event of part.leftOutBy ? events.with(-1, part.leftOutBy) : events) this.#send(event, part.index);
    if (part.leftOutBy) this.#nextIndex--;
  }
}
