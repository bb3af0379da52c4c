import { setImmediate } from "node:timers/promises";
import { InputError } from "../../../traces/src/index.js";
import { tryLater } from "../http/refusal.js";
import type { SeenConversation } from "../verdicts/coverage.js";
import type { ObservedDecision } from "../verdicts/observed-decisions.js";
import { Assembly, type AssemblyOptions, type Group } from "./assembly.js";
import { type Batch, readBatch } from "./batch.js";
import { CountedCalls } from "./counted-calls.js";
import { JSON_ENCODING } from "./encodings.js";
import { type JudgeOptions, judge } from "./judge.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { OtlpServer, type ServerOptions } from "./otlp-server.js";
import { SpanStore, type StoreOptions } from "./span-store.js";
import { withinTime } from "./time-limit.js";

export type ReceiverCounter = "accepted" | "rejected" | "evictions" | "judgeErrors" | "storeErrors" | "deletedFiles";

export interface ReceiverOptions extends AssemblyOptions, JudgeOptions, Omit<ServerOptions, "accept" | "trouble"> {
  readonly store: StoreOptions | undefined;
  /** Gets each call once. */
  onDecision(decision: ObservedDecision): void;
  onCoverage(conversation: SeenConversation): void;
  onCount(counter: ReceiverCounter, count: number): void;
}

const PRUNE_MILLIS = 60_000;
const TROUBLE_MILLIS = 30_000;
const STORE_RETRY_SECONDS = 5;
/** The time limit starts a thread, which costs more than judging a conversation this small. */
const UNTIMED_BYTES = 32_768;

/** Takes spans over OTLP/HTTP, stores them, and judges their conversations once these are quiet. */
export class Receiver {
  readonly #options: ReceiverOptions;
  readonly #server: OtlpServer;
  readonly #assembly: Assembly;
  readonly #counted: CountedCalls;
  readonly #store: SpanStore | undefined;
  readonly #timers: NodeJS.Timeout[] = [];
  #state: "starting" | "running" | "stopping" = "starting";
  #settling: Promise<void> | undefined;
  #failure: { readonly message: string; readonly at: number } | undefined;

  constructor(options: ReceiverOptions) {
    this.#options = options;
    this.#counted = new CountedCalls(options.store?.folder);
    this.#store = options.store && new SpanStore(options.store, () => options.onCount("deletedFiles", 1));
    this.#assembly = new Assembly(options, {
      judge: (group) => this.#judge(group),
      drop: ({ names }, early) => {
        // If more of its spans come, they are judged as lacking their start.
        for (const name of names) if (name.startsWith("conversation") || early) this.#counted.add(`dropped ${name}`);
        if (early) options.onCount("evictions", 1);
      },
    });
    this.#server = new OtlpServer({
      ...options,
      accept: (batch) => this.#accept(batch),
      trouble: () => (this.#state === "running" ? this.#storeTrouble : this.#state),
    });
  }

  /** The conversations that wait to be judged. */
  get open(): number {
    return this.#assembly.open;
  }

  get heldBytes(): number {
    return this.#assembly.bytes;
  }

  /** Resolves to the base URL. The port is taken first, so that a second copy never touches the store. */
  async start(host: string, port: number): Promise<string> {
    const url = await this.#server.listen(host, port);
    try {
      await this.#recover();
    } catch (error) {
      await this.#server.close();
      throw new InputError(`the store can't be used: ${causeOf(error)}`, { file: this.#options.store?.folder });
    }
    this.#state = "running";
    this.#timers.push(
      setInterval(() => this.#settle(), Math.min(1000, this.#options.idleMillis / 2)),
      setInterval(() => this.#store?.prune().catch((error) => this.#storeFailed(error)), PRUNE_MILLIS),
    );
    return url;
  }

  /** Open conversations aren't judged, since no scrape could follow. The next start finds them in the store. */
  async close(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    this.#state = "stopping";
    await this.#server.close();
    await this.#settling;
    await this.#store?.close();
  }

  /** It expires by itself: a load balancer sends nothing to an unhealthy receiver, so no write could clear it. */
  get #storeTrouble(): string | undefined {
    return this.#failure && performance.now() - this.#failure.at < TROUBLE_MILLIS ? this.#failure.message : undefined;
  }

  async #recover(): Promise<void> {
    if (!this.#store) return;
    await this.#store.prepare();
    this.#counted.load();
    let damaged = 0;
    for await (const line of this.#store.recent(RECEIVER_LIMITS.keepMillis, this.#options.maxHeldBytes)) {
      try {
        this.#assembly.add(readBatch(JSON_ENCODING.decode(Buffer.from(line))), performance.now());
      } catch {
        damaged++;
      }
      await this.#evict();
    }
    if (damaged > 0) this.#options.onWarning(`passed over torn or damaged lines in the store: ${damaged}`);
  }

  async #accept(batch: Batch): Promise<void> {
    if (this.#state === "starting") throw tryLater("starting");
    if (this.#store && batch.spans.length > 0) {
      try {
        await this.#store.append(batch.line);
        this.#failure = undefined;
      } catch (error) {
        throw tryLater(this.#storeFailed(error), STORE_RETRY_SECONDS);
      }
    }
    this.#assembly.add(batch, performance.now());
    this.#options.onCount("accepted", batch.spans.length);
    this.#options.onCount("rejected", batch.rejected.length);
    await this.#evict();
  }

  async #evict(): Promise<void> {
    for (const _ of this.#assembly.evict()) await setImmediate();
  }

  #settle(): void {
    const run = async (): Promise<void> => {
      for (const _ of this.#assembly.settle(performance.now())) {
        await setImmediate();
        if (this.#state !== "running") return;
      }
    };
    this.#settling ??= run().finally(() => {
      this.#settling = undefined;
    });
  }

  /**
   * A restart reads back only the newest files, so a conversation can lose its start without being dropped. So the first
   * span of each judged conversation goes on record, and one that comes again without that span counts as dropped.
   */
  #checkStart({ spans, names }: Group): void {
    const keys = [...spans.keys()];
    const start = keys.find((key) => this.#counted.has(`start ${key}`));
    for (const name of names) {
      if (!name.startsWith("conversation")) continue;
      if (start === undefined && this.#counted.has(`judged ${name}`)) this.#counted.add(`dropped ${name}`);
      this.#counted.add(`judged ${name}`);
      this.#counted.add(`start ${start ?? keys[0]}`);
    }
  }

  #judge(group: Group): "too slow" | undefined {
    const { spans, names, bytes } = group;
    const { judgeMillis } = RECEIVER_LIMITS;
    if (this.#store) this.#checkStart(group);
    const forgotten = [...names].some((name) => this.#counted.has(`dropped ${name}`));
    let outcome: "too slow" | undefined;
    try {
      const work = () => judge([...spans.values()], forgotten, this.#counted, this.#options);
      const judged = bytes <= UNTIMED_BYTES ? work() : withinTime(judgeMillis, work);
      for (const decision of judged?.decisions ?? []) this.#options.onDecision(decision);
      for (const conversation of judged?.coverage ?? []) this.#options.onCoverage(conversation);
      if (!judged) {
        const shown = [...names].find((name) => name.startsWith("conversation")) ?? [...names][0];
        this.#notJudged(`${shown?.slice(0, 200)} was dropped, as judging it took over ${judgeMillis / 1000} s`);
        outcome = "too slow";
      }
    } catch (error) {
      this.#notJudged(`a conversation couldn't be judged; please report this: ${String(error)}`);
    }
    try {
      this.#counted.save();
    } catch (error) {
      this.#storeFailed(error);
    }
    return outcome;
  }

  #notJudged(warning: string): void {
    this.#options.onCount("judgeErrors", 1);
    this.#options.onWarning(warning);
  }

  #storeFailed(error: unknown): string {
    const message = `the store can't be written: ${causeOf(error)}`;
    this.#options.onCount("storeErrors", 1);
    if (message !== this.#storeTrouble) this.#options.onWarning(message);
    this.#failure = { message, at: performance.now() };
    return message;
  }
}

/** A system error without its path, which is no business of a client. */
function causeOf(error: unknown): string {
  return (error as Error).message.split(",", 1)[0] ?? "";
}
