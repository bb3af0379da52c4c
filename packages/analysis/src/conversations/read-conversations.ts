import { bytesOf } from "../input/bytes.js";
import { InputError } from "../input/input-error.js";
import { type InputWarning, InputWarnings } from "../input/input-warnings.js";
import { listFiles } from "../input/list-files.js";
import { readFile } from "../input/read-file.js";
import { isUrl, readRemote, refuseRemoteOptions } from "../remote/read-remote.js";
import type { RemoteOptions } from "../remote/remote-options.js";
import { SpanGrouper } from "./span-grouper.js";
import type { StoredConversation } from "./stored-conversation.js";

export interface ReadProgress {
  /** As stored, before unzipping. */
  readonly bytesRead: number;
  /** Undefined when an input is a pipe or a URL. */
  readonly totalBytes: number | undefined;
  readonly conversations: number;
}

export interface ReadOptions extends RemoteOptions {
  /** Files, folders, globs, `-` for standard input, or the base URLs of Jaeger or Tempo. */
  readonly inputs: readonly string[];
  /** Attributes that hold a conversation's id, tried before the usual ones. */
  readonly conversationKeys?: readonly string[] | undefined;
  /** Hears of each part of the input that is left out. */
  readonly onWarning?: ((warning: InputWarning) => void) | undefined;
  readonly onProgress?: ((progress: ReadProgress) => void) | undefined;
}

/** Each pass over it reads the input again. */
export interface ConversationStream extends AsyncIterable<StoredConversation> {
  /** What the latest pass has left out: the first few problems, and a count of the rest. */
  readonly warnings: readonly string[];
}

/**
 * Streams the conversations in stored traces and benchmark runs. Those made of spans come last, since any file may
 * hold more of their spans.
 *
 * ```ts
 * for await (const conversation of readConversations({ inputs: ["traces/"] })) console.log(conversation.id);
 * ```
 *
 * @throws InputError, while iterating, when an input names no file, a backend fails, or no conversation could be read.
 */
export function readConversations(options: ReadOptions): ConversationStream {
  let warnings = new InputWarnings();
  return {
    get warnings() {
      return warnings.list();
    },
    [Symbol.asyncIterator]() {
      warnings = new InputWarnings(options.onWarning);
      return read(options, warnings);
    },
  };
}

async function* read(options: ReadOptions, warnings: InputWarnings): AsyncGenerator<StoredConversation> {
  const { inputs, conversationKeys, onProgress } = options;
  const urls = [...new Set(inputs.filter(isUrl))];
  if (urls.length === 0) refuseRemoteOptions(options);
  const files = listFiles(
    inputs.filter((input) => !isUrl(input)),
    (file, cause) => warnings.add(cause, { file }),
  );
  const sized = urls.length === 0 && files.every(({ bytes }) => bytes !== undefined);
  const totalBytes = sized ? files.reduce((sum, { bytes = 0 }) => sum + bytes, 0) : undefined;
  let bytesRead = 0;
  let conversations = 0;
  const report = (): void => onProgress?.({ bytesRead, totalBytes, conversations });
  const onRead = (bytes: number): void => {
    bytesRead += bytes;
    report();
  };
  const counted = (conversation: StoredConversation): StoredConversation => {
    conversations++;
    report();
    return conversation;
  };

  const copies = new Map<string, number>();
  const grouper = new SpanGrouper({ conversationKeys });
  for (const file of files) {
    for await (const batch of readFile(file.path, bytesOf(file, onRead), warnings)) {
      for (const found of batch) {
        if ("steps" in found) yield counted(numbered(found, copies));
        else grouper.add(found);
      }
    }
  }
  for (const url of urls) {
    for await (const spans of readRemote(url, options, { warnings, onRead })) {
      for (const span of spans) grouper.add(span);
    }
  }
  for (const conversation of grouper.conversations()) yield counted(conversation);

  if (conversations === 0) throw nothingRead(grouper, warnings, inputs);
  for (const message of grouper.warnings()) warnings.close(message);
}

/** A benchmark that was run twice gives its runs the same names. */
function numbered(conversation: StoredConversation, copies: Map<string, number>): StoredConversation {
  const copy = (copies.get(conversation.id) ?? 0) + 1;
  copies.set(conversation.id, copy);
  return copy === 1 ? conversation : { ...conversation, id: `${conversation.id}#${copy}` };
}

function nothingRead(grouper: SpanGrouper, warnings: InputWarnings, inputs: readonly string[]): InputError {
  if (grouper.spans > 0) return new InputError(grouper.whyEmpty(), { file: grouper.firstFile });
  return (
    warnings.asError() ?? new InputError("there is no file to read", { file: inputs.find((input) => !isUrl(input)) })
  );
}
