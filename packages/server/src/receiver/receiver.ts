import { InputError, ThreadFailure } from "../../../traces/src/index.js";
import { NoRoom, tryLater } from "../http/refusal.js";
import { unpackList } from "../threads/packed.js";
import { Assembly, type AssemblyOptions, type Group } from "./assembly.js";
import { AssemblyPacer } from "./assembly-pacer.js";
import { CountedCalls } from "./counted-calls.js";
import type { DecodedExport, ExportBody } from "./decode-export.js";
import { Decoder } from "./decoder.js";
import type { JudgeOptions } from "./judge.js";
import { Judging, type JudgingEvents } from "./judging.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { lacksStart, noteDropped } from "./lost-starts.js";
import { OtlpServer, type ServerOptions } from "./otlp-server.js";
import { SpanStore, type StoreOptions } from "./span-store.js";

export type ReceiverCounter =
  | "accepted"
  | "rejected"
  | "logsAccepted"
  | "logsRejected"
  | "evictions"
  | "judgeErrors"
  | "workerFailures"
  | "storeErrors"
  | "deletedFiles";

export interface ReceiverOptions
  extends AssemblyOptions,
    JudgeOptions,
    Omit<ServerOptions, "accept" | "trouble">,
    Pick<JudgingEvents, "onDecision" | "onCoverage"> {
  readonly store: StoreOptions | undefined;
  onCount(counter: ReceiverCounter, count: number): void;
}

const PRUNE_MILLIS = 60_000;
const TROUBLE_MILLIS = 30_000;
const STORE_RETRY_SECONDS = 5;
/** Exports wait while the conversations that are being judged hold this many times `maxHeldBytes`. */
const BACKLOG = 2;

/** Takes spans and log records over OTLP/HTTP, stores them, and judges their conversations once these are quiet. */
export class Receiver {
  readonly #options: ReceiverOptions;
  readonly #server: OtlpServer;
  readonly #assembly: Assembly;
  readonly #pacer: AssemblyPacer;
  readonly #decoder: Decoder;
  readonly #judging: Judging;
  readonly #counted: CountedCalls;
  readonly #store: SpanStore | undefined;
  readonly #timers: NodeJS.Timeout[] = [];
  #state: "starting" | "running" | "stopping" | "stopped" = "starting";
  /** The conversations whose judging was cut off by `close`. */
  #cutOff = 0;
  #failure: { readonly message: string; readonly at: number } | undefined;

  constructor(options: ReceiverOptions) {
    this.#options = options;
    this.#counted = new CountedCalls(options.store?.folder);
    this.#store = options.store && new SpanStore(options.store, () => options.onCount("deletedFiles", 1));
    this.#decoder = new Decoder((warning) => {
      this.#threadLost();
      if (this.#state !== "stopped") options.onWarning(warning);
    });
    this.#judging = new Judging(options, this.#counted, {
      onDecision: (decision) => options.onDecision(decision),
      onCoverage: (conversation) => options.onCoverage(conversation),
      onCounted: () => this.#saveCounted(),
      onWarning: (message) => options.onWarning(message),
      onThreadLost: () => this.#threadLost(),
    });
    this.#assembly = new Assembly(options, {
      judge: (group, done) => void this.#judge(group).then(done),
      drop: (group, early) => {
        noteDropped(group, early, this.#counted);
        if (early) options.onCount("evictions", 1);
      },
    });
    this.#pacer = new AssemblyPacer(this.#assembly, () => this.#catchUp());
    this.#server = new OtlpServer({
      ...options,
      accept: (sent) => this.#accept(sent),
      trouble: () => (this.#state === "running" ? this.#storeTrouble : this.#state),
    });
  }

  /** The conversations that wait to be judged, or are being judged. */
  get open(): number {
    return this.#assembly.open + this.#cutOff;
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
      await this.close();
      throw new InputError(`the store can't be used: ${causeOf(error)}`, { file: this.#options.store?.folder });
    }
    this.#state = "running";
    this.#timers.push(
      setInterval(() => this.#pacer.settle(), Math.min(1000, this.#options.idleMillis / 2)),
      setInterval(() => this.#store?.prune().catch((error) => this.#storeFailed(error)), PRUNE_MILLIS),
    );
    return url;
  }

  /** Calls that are already counted keep their verdicts. */
  setRules({ policy, plans }: Pick<JudgeOptions, "policy" | "plans">): void {
    this.#judging.setOptions({ policy, plans, conversationKeys: this.#options.conversationKeys });
  }

  /** Open conversations aren't judged, since no scrape could follow. The next start finds them in the store. */
  async close(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    this.#state = "stopping";
    const deadline = performance.now() + RECEIVER_LIMITS.drainMillis;
    await this.#server.close();
    await this.#pacer.settled();
    await this.#judging.catchesUp(0, deadline - performance.now());
    this.#state = "stopped";
    await Promise.all([this.#decoder.close(), this.#judging.close()]);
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
        const { items } = await this.#decode({ body: Buffer.from(line), encoding: "json" }, false);
        await this.#pacer.add(unpackList(items));
      } catch {
        damaged++;
      }
      await this.#catchUp();
    }
    if (damaged > 0) this.#options.onWarning(`passed over torn or damaged lines in the store: ${damaged}`);
  }

  async #accept(sent: ExportBody): Promise<DecodedExport> {
    const { onCount } = this.#options;
    if (this.#state === "starting") throw tryLater("starting");
    if (!(await this.#catchUp(RECEIVER_LIMITS.backlogMillis)))
      throw new NoRoom("conversations come faster than they are judged");
    const decoded = await this.#decode(sent, this.#store !== undefined);
    if (decoded.line) {
      try {
        await this.#store?.append(decoded.line);
        this.#failure = undefined;
      } catch (error) {
        throw tryLater(this.#storeFailed(error), STORE_RETRY_SECONDS);
      }
    }
    await this.#pacer.add(unpackList(decoded.items));
    onCount(sent.signal === "logs" ? "logsAccepted" : "accepted", decoded.items.length);
    onCount(sent.signal === "logs" ? "logsRejected" : "rejected", decoded.rejected);
    return decoded;
  }

  #decode(sent: ExportBody, makesLine: boolean): Promise<DecodedExport> {
    return this.#decoder.decode({ ...sent, makesLine, conversationKeys: this.#options.conversationKeys });
  }

  #catchUp(withinMillis?: number): Promise<boolean> {
    return this.#judging.catchesUp(BACKLOG * this.#options.maxHeldBytes, withinMillis);
  }

  async #judge(group: Group): Promise<"too costly" | undefined> {
    try {
      await this.#judging.judge(group, lacksStart(group, this.#counted, this.#store !== undefined));
    } catch (error) {
      if (this.#state === "stopped") this.#cutOff++;
      else return this.#notJudged(group, error);
    }
    return undefined;
  }

  #notJudged({ names }: Group, error: unknown): "too costly" | undefined {
    const { onCount, onWarning } = this.#options;
    onCount("judgeErrors", 1);
    if (!(error instanceof ThreadFailure)) {
      onWarning(`a conversation couldn't be judged; please report this: ${String(error)}`);
      return undefined;
    }
    const shown = [...names].find((name) => name.startsWith("conversation")) ?? [...names][0];
    onWarning(`${shown?.slice(0, 200)} couldn't be judged, and was dropped: ${error.message}`);
    return "too costly";
  }

  #threadLost(): void {
    if (this.#state !== "stopped") this.#options.onCount("workerFailures", 1);
  }

  #saveCounted(): void {
    try {
      this.#counted.save();
    } catch (error) {
      this.#storeFailed(error);
    }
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
