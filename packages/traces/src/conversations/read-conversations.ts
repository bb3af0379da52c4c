import { bytesOf } from "../input/bytes.js";
import { type InputWarning, InputWarnings } from "../input/input-warnings.js";
import { listFiles } from "../input/list-files.js";
import { readFile } from "../input/read-file.js";
import type { SharedWork } from "../local-shuffle/conversation-work.js";
import { isUrl, readRemote } from "../remote/read-remote.js";
import type { RemoteOptions } from "../remote/remote-options.js";
import type { Finished } from "../shuffle/records.js";
import { BoundedGrouper } from "./bounded-grouper.js";
import type { GroupOptions } from "./group-options.js";
import { Selection } from "./selection.js";
import type { StoredConversation } from "./stored-conversation.js";

export interface ReadProgress {
  /** As stored, before unzipping. */
  readonly bytesRead: number;
  /** Undefined when an input is a pipe or a URL. */
  readonly totalBytes: number | undefined;
  readonly conversations: number;
}

export interface ReadOptions extends RemoteOptions, GroupOptions {
  /** Files, folders, globs, `-` for standard input, or the base URLs of Jaeger or Tempo. */
  readonly inputs: readonly string[];
  /** @internal Only these conversations. Each is the id of one, or of one of its traces. */
  readonly ids?: readonly string[] | undefined;
  /** Hears of each part of the input that is left out. */
  readonly onWarning?: ((warning: InputWarning) => void) | undefined;
  readonly onProgress?: ((progress: ReadProgress) => void) | undefined;
  /** @internal Hears why the reading will pause for a while. */
  readonly onWait?: ((why: string) => void) | undefined;
  /**
   * About how many bytes of spans are held in memory before they go to temporary files. The default is 16 MiB. A lower
   * value also keeps large input from being shared with a worker thread.
   */
  readonly spillBytes?: number | undefined;
  /** @internal For tests: how many threads there are, the main one included. The reading waits for them to start. */
  readonly threads?: number | undefined;
}

/** Each pass over it reads the input again. */
export interface ConversationStream extends AsyncIterable<StoredConversation> {
  /** What the latest pass has left out: the first few problems, and a count of the rest. */
  readonly warnings: readonly string[];
  /** By service, how many conversations the latest pass left out because none of their calls can be seen. */
  readonly unreadable: ReadonlyMap<string | undefined, number>;
  /** @internal The inputs at which the latest pass found Jaeger, spelled as a conversation's `file` is. */
  readonly jaegerUrls: ReadonlySet<string>;
}

/**
 * Streams the conversations in stored traces, logs and benchmark runs. Those made of spans come last, since any file
 * may hold more of their spans.
 *
 * ```ts
 * for await (const conversation of readConversations({ inputs: ["traces/"] })) console.log(conversation.id);
 * ```
 *
 * @throws InputError, while iterating, when an input names no file, a backend fails, temporary files can't be
 * written, or no conversation could be read or matches the filters.
 */
export function readConversations(options: ReadOptions): ConversationStream {
  let warnings = new InputWarnings();
  const unreadable = new Map<string | undefined, number>();
  const jaegerUrls = new Set<string>();
  const pass = <Result>(work?: SharedWork<Result>): AsyncGenerator<Result> => {
    warnings = new InputWarnings(options.onWarning);
    unreadable.clear();
    return read(options, { warnings, unreadable, jaegerUrls }, work);
  };
  const stream = {
    unreadable,
    jaegerUrls,
    get warnings() {
      return warnings.list();
    },
    [Symbol.asyncIterator]: () => pass<StoredConversation>(),
  };
  passes.set(stream, pass);
  return stream;
}

/** As a method, it would be copied to a wrapper that spreads a stream to filter it, and would get round the filter. */
const passes = new WeakMap<object, <Result>(work: SharedWork<Result>) => AsyncIterable<Result>>();

/**
 * The result of the work for each conversation, in their order. When they come straight from `readConversations` and
 * are too many for memory, each is worked on by the thread that assembles it.
 */
export async function* mapConversations<Result>(
  conversations: AsyncIterable<StoredConversation> | Iterable<StoredConversation>,
  work: SharedWork<Result>,
): AsyncIterable<Result> {
  const pass = passes.get(conversations);
  if (pass) yield* pass(work);
  else for await (const conversation of conversations) yield work.finish(conversation);
}

interface PassNotes {
  readonly warnings: InputWarnings;
  readonly unreadable: Map<string | undefined, number>;
  readonly jaegerUrls: Set<string>;
}

/** With no `work`, the results are the conversations themselves. */
async function* read<Result>(
  options: ReadOptions,
  { warnings, unreadable, jaegerUrls }: PassNotes,
  work: SharedWork<Result> | undefined,
): AsyncGenerator<Result> {
  const { inputs, onProgress, onWait } = options;
  const urls = [...new Set(inputs.filter(isUrl))];
  const selection = new Selection(options);
  const paths = inputs.filter((input) => !isUrl(input));
  const files = listFiles(paths, (file, cause) => warnings.add(cause, { file }));
  const sized = urls.length === 0 && files.every(({ bytes }) => bytes !== undefined);
  const totalBytes = sized ? files.reduce((sum, { bytes = 0 }) => sum + bytes, 0) : undefined;
  let bytesRead = 0;
  let conversations = 0;
  const report = (): void => onProgress?.({ bytesRead, totalBytes, conversations });
  const onRead = (bytes: number): void => {
    bytesRead += bytes;
    report();
  };
  function* resultOf(found: StoredConversation | Finished): Iterable<Result> {
    conversations++;
    report();
    if (!("steps" in found)) yield found.result as Result;
    else if (selection.takes(found)) yield work ? work.finish(found) : (found as Result);
  }

  const onJaeger = (url: string): void => void jaegerUrls.add(url);

  // A filter has to see each conversation, in order, before any work is done on it.
  const grouper = new BoundedGrouper({ ...options, totalBytes, work: selection.takesAll ? work : undefined });
  try {
    if (options.threads !== undefined) await grouper.startThreads();
    for (const file of files) {
      for await (const batch of readFile(file.path, bytesOf(file, onRead), warnings, grouper)) {
        for (const found of batch) {
          const whole = grouper.add(found);
          if (whole) yield* resultOf(whole);
        }
      }
    }
    for (const url of urls) {
      for await (const spans of readRemote(url, options, { warnings, onRead, onJaeger, onWait })) {
        for (const span of spans) grouper.add(span);
      }
    }
    for (const found of await grouper.conversations()) yield* resultOf(found);
  } finally {
    await grouper.close();
  }

  for (const [service, count] of selection.amongUnreadable(grouper.remarks.unreadable()))
    unreadable.set(service, count);
  if (conversations === 0) throw grouper.remarks.nothingRead(warnings, paths[0]);
  for (const message of grouper.remarks.warnings()) warnings.close(message);
  for (const message of selection.close(grouper.remarks.unreadable())) warnings.close(message);
}
