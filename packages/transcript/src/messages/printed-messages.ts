import type { Message } from "./message.js";
import { attachment } from "./read-part.js";

/** A message object as Python prints it: `ChatMessage(role=…)`, or LangChain's `content='…' additional_kwargs={}`. */
const PRINTED_MESSAGE = /^(?:\w*Message(?:Chunk)?\(\w+=|content=['"[])/;
/** OpenLIT and LangChain's text models write a chat as lines that start with the role. */
const PRINTED_CHAT = /^(?:system|developer|user|human): /i;
const NEXT_SPEAKER = /\n(?=(?:user|human|assistant|ai): )/i;
const MODELS_LINE = /^(?:assistant|ai): /i;
const RESULTS_LINE = /\n(?:tool|function|observation): /i;

/** Reads bare text in a prompt. It is the user's, unless it is instrumentation's print of a message or of a whole chat. */
export function readPrinted(text: string, asUsers: (text: string) => Message[]): Message[] {
  if (PRINTED_MESSAGE.test(text)) return [attachment("printed_message", text, true)];
  if (!PRINTED_CHAT.test(text)) return asUsers(text);
  // A result may hold a line that starts with "user:", so nothing after the first result is the user's.
  const resultAt = text.search(RESULTS_LINE);
  const speeches = (resultAt < 0 ? text : text.slice(0, resultAt)).split(NEXT_SPEAKER);
  const messages = speeches.flatMap((speech): Message[] =>
    MODELS_LINE.test(speech) ? [{ role: "assistant", calls: [] }] : asUsers(speech),
  );
  return resultAt < 0 ? messages : [...messages, { role: "program", content: text.slice(resultAt + 1) }];
}
