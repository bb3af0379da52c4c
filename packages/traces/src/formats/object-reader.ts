import { basename } from "node:path";
import type { Json } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { markTempoCuts } from "../remote/tempo-cuts.js";
import type { Span } from "../spans/span.js";
import {
  FormatError,
  isObject,
  type JsonObject,
  type LogFile,
  type LogFormat,
  type LogReader,
  type ReadContext,
} from "./format.js";
import { FORMATS, LOG_FORMATS } from "./formats.js";
import { lookalikeOf, otherFormatOf } from "./other-formats.js";
import { childrenOf, logsIn, unwrap, wrapsSpans } from "./wrappers.js";

export type Found = readonly (Span | StoredConversation)[];

/**
 * Reads one file's JSON values in order, in whatever formats and wrappers. It holds one logged conversation at most.
 */
export class ObjectReader {
  readonly #context: ReadContext;
  readonly #file: LogFile;
  readonly #found: (Span | StoredConversation)[] = [];
  #log: { readonly format: LogFormat; readonly reader: LogReader } | undefined;
  /** Something unreadable came after the latest record of a log. */
  #gap = false;

  constructor(context: ReadContext) {
    this.#context = context;
    const name = context.file === "-" ? "stdin" : basename(context.file);
    let count = 0;
    this.#file = { path: context.file, nextId: () => `${name}:${++count}`, finished: new Set() };
  }

  /** Whether it holds a part of a logged conversation, so that what it makes of a value may depend on earlier ones. */
  get isInLog(): boolean {
    return this.#log !== undefined;
  }

  /** The spans and conversations that are complete with this value. */
  read(value: Json): Found {
    // The queue grows while it is read, so that no depth of nesting overflows the stack.
    const queue = [value];
    for (const object of queue) {
      try {
        for (const inner of this.#readObject(object)) queue.push(inner);
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
        this.#context.skip(error.message);
        this.markGap();
      }
    }
    const found = this.#found.splice(0);
    return isFromTempo(value) ? markTempoCuts(found.filter((item) => "spanId" in item)).spans : found;
  }

  /** Notes an unreadable part, which may belong to the logged conversation before it or to the one after it. */
  markGap(): void {
    this.#log?.reader.markGap?.();
    this.#gap = true;
  }

  /** Ends the logged conversation, at a bracket or at the end. `keepGap` says that the next may lack its start. */
  end(keepGap = false): Found {
    this.#closeLog();
    this.#gap &&= keepGap;
    return this.#found.splice(0);
  }

  /** Yields the values inside the object that are still to be read. */
  *#readObject(object: Json): Iterable<Json> {
    if (!isObject(object)) throw new FormatError("expected a JSON object in a list of spans, and found another value");
    const lookalike = lookalikeOf(object);
    if (lookalike) throw new FormatError(lookalike);
    const format = FORMATS.find(({ matches }) => matches(object));
    if (format) {
      yield* childrenOf(object);
      for (const item of format.read(object, this.#context)) this.#found.push(item);
      if (format.amongLogs) this.#context.expectLogs?.();
      return;
    }
    const open = this.#log?.format;
    const log = LOG_FORMATS.find(({ matches }) => matches(object)) ?? (open?.mayBeNewKind?.(object) ? open : undefined);
    if (log && !wrapsSpans(object)) return this.#addToLog(log, object);
    const inner = unwrap(object, this.#context) ?? logsIn(object);
    if (inner === undefined) throw new FormatError(otherFormatOf(object) ?? unknownFormat(object));
    yield* inner;
  }

  #addToLog(format: LogFormat, record: JsonObject): void {
    if (this.#log?.format !== format || this.#log.reader.continuesWith?.(record) === false) {
      this.#closeLog();
      this.#log = { format, reader: format.open(this.#file) };
      if (this.#gap) this.#log.reader.markGap?.();
    }
    this.#gap = false;
    for (const conversation of this.#log.reader.add(record)) this.#found.push(conversation);
  }

  #closeLog(): void {
    for (const conversation of this.#log?.reader.conversations() ?? []) this.#found.push(conversation);
    this.#log = undefined;
  }
}

/** Tempo cuts long values and leaves no sign of it, in a saved trace as in one that is fetched. */
function isFromTempo(value: Json): boolean {
  return isObject(value) && ("batches" in value || (isObject(value.trace) && "resourceSpans" in value.trace));
}

function unknownFormat(object: JsonObject): string {
  const keys = Object.keys(object);
  const shown = keys.slice(0, 4).map((key) => JSON.stringify(key.slice(0, 40)));
  const found =
    keys.length === 0 ? "an empty object" : `an object with ${shown.join(", ")}${keys.length > 4 ? " and more" : ""}`;
  const names = [...FORMATS, ...LOG_FORMATS].map(({ name }) => name);
  return `not a known format: found ${found}, and expected one of ${names.join(", ")}`;
}
