import { randomUUID } from "node:crypto";
import { type Message, splitProgramText } from "../../../transcript/src/index.js";

/** `@notes.md` stands for a file, and `/review` for a command's or a skill's text. No event shows either. */
const NAMES_CONTENT = /(?<![\w.+-])@\S|^\s*\/[^\s/]+(?:\s|$)/;

/** When a plan is carried into a new session, the model's own text opens it as a prompt. */
const CARRIED_PLAN = /^\s*(?:Implement the following plan:|A previous agent produced the plan below)/;

/** A prompt that came in the user's role, as the user's own words and what a program added to them. */
export function typedPrompt(text: string): Message<unknown>[] {
  if (CARRIED_PLAN.test(text)) return programPrompt(text);
  const messages = splitProgramText(text);
  const namesContent = messages.some(({ role, content }) => role === "user" && NAMES_CONTENT.test(String(content)));
  return namesContent ? [...messages, unseenPart("file")] : messages;
}

/** A prompt that a program or a model wrote. It is a source, and gives no origin. */
export function programPrompt(text: string): Message<unknown>[] {
  return [{ role: "program", content: text }];
}

/** Something that the model is shown and the hook isn't. It may differ each time, so it is always a new source. */
export function unseenPart(kind: string): Message<unknown> {
  return { role: "attachment", kind, part: randomUUID() };
}
