import type { GroupOptions } from "../conversations/group-options.js";
import { readSpanLines, type SpanLines } from "../input/span-lines.js";
import { type Deliver, emit, type Sink, type Stream } from "../shuffle/records.js";
import { Scatter } from "../shuffle/scatter.js";
import { STAGES } from "../shuffle/stages.js";
import { sortedLines } from "../spill/sorted-file.js";
import { runsOf, Spill, type SpilledFile } from "../spill/spill.js";
import type { ConversationWork } from "./conversation-work.js";

export interface ShareSettings {
  readonly options: GroupOptions;
  readonly spillBytes: number;
  readonly partitions: number;
}

export interface SliceTask {
  readonly bytes: Uint8Array;
  readonly file: string;
  readonly place: number;
}

export interface StageTask {
  readonly name: string;
  readonly files: readonly SpilledFile<Stream>[];
  /** One number that all threads share: the first partition that none of them has taken. */
  readonly next: Int32Array;
}

/** The main thread reads these in one order, so they aren't split into partitions. */
const OUTPUTS: readonly Stream[] = ["conversation", "finished", "remark"];

/** One thread's share of the shuffle. The main thread has one too. */
export class ShuffleShare {
  readonly #settings: ShareSettings;
  readonly #work: ConversationWork | undefined;
  readonly spill: Spill<Stream>;
  readonly sink: Sink = (stream, line) => this.spill.add(stream, line);

  constructor(settings: ShareSettings, work?: ConversationWork) {
    this.#settings = settings;
    this.#work = work;
    this.spill = new Spill(settings.spillBytes, (stream) => (OUTPUTS.includes(stream) ? 1 : settings.partitions));
  }

  readSlice({ bytes, file, place }: SliceTask): SpanLines {
    const scatter = new Scatter(this.sink, this.#settings.options, place);
    const slice = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const read = readSpanLines(slice, file, (span) => scatter.span(span));
    scatter.end();
    return read;
  }

  /** Takes partitions until none is left, so a thread that is slowed does less of the stage. */
  runStage({ name, files, next }: StageTask): void {
    const stage = STAGES.find((each) => each.name === name);
    if (!stage) throw new RangeError(`no stage is called ${name}`);
    for (let at = Atomics.add(next, 0, 1); at < this.#settings.partitions; at = Atomics.add(next, 0, 1))
      stage.run(sortedLines(runsOf(files, at)), this.sink, this.#deliver);
  }

  readonly #deliver: Deliver = (conversation, { key, order }) => {
    if (this.#work) emit(this.sink, "finished", { key, order, value: { result: this.#work.finish(conversation) } });
    else emit(this.sink, "conversation", { key, order, value: conversation });
  };
}
