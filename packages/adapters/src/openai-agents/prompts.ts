import type { AgentInputItem, CallModelInputFilter, SessionInputCallback } from "@openai/agents";
import type { Message } from "../../../transcript/src/index.js";
import { AddedMessages } from "./added-messages.js";
import { countUnknownRemovals } from "./handoff-filters.js";
import { TURNS_MISSING } from "./history.js";
import { attachmentsIn, inputMessageOf, isOfTurn } from "./items.js";
import { markOfMessage } from "./marks.js";
import type { RunSetup } from "./run-state.js";

type FilterArguments = Parameters<CallModelInputFilter>[0];
type Prompt = FilterArguments["modelData"];
type Reader = (items: readonly AgentInputItem[]) => Message<unknown>[];

/** How a sandbox agent's instructions set off the memory that a model wrote in earlier runs. */
const MEMORY_BEGINS = "= MEMORY_SUMMARY BEGINS =";
const MEMORY_ENDS = "= MEMORY_SUMMARY ENDS =";

/**
 * Shows the gate each prompt of one run. Once a model has spoken, only the messages that the host passed to the run
 * give origins: a filter or a stored session may have put a model's words in any other.
 */
export class Prompts {
  /** The variables of the agent's prompt template, which may be files. */
  variables: unknown[] = [];
  readonly #setup: RunSetup;
  readonly #read: Reader;
  /** The host's new messages, until the first prompt has been shown. */
  #newMessages: readonly AgentInputItem[] | undefined;
  /** The history and the input as they were before a session's input callback. */
  #beforeCallback: readonly AgentInputItem[] | undefined;
  /** The prompt from before any model spoke. */
  #opening: readonly AgentInputItem[] = [];

  constructor(setup: RunSetup, read: Reader) {
    this.#setup = setup;
    this.#read = read;
  }

  /** Takes the input that the host passed to the run. */
  begin(input: readonly AgentInputItem[]): void {
    this.#newMessages = input.slice(input.findLastIndex(isOfTurn) + 1).flatMap(textOnly);
  }

  /** A resumed run goes to its waiting calls before any model is prompted. */
  resume(items: readonly AgentInputItem[], instructions: string | undefined): void {
    countUnknownRemovals(this.#setup.gatedRun, items);
    this.#show(instructions, this.#read(items));
  }

  watchCallback(callback: SessionInputCallback): SessionInputCallback {
    return async (history, input) => {
      const before = [...history, ...input];
      const added = new AddedMessages(before);
      this.#beforeCallback = structuredClone(before);
      const after = await callback(history, input);
      // The SDK has its own error for anything but a list.
      return Array.isArray(after) && this.#modelHasSpoken(this.#beforeCallback) ? added.mark(after) : after;
    };
  }

  /** Runs the app's filter, if it has one, and shows the gate what comes out. */
  async filter(given: FilterArguments, own: CallModelInputFilter | undefined): Promise<Prompt> {
    const { input, instructions } = given.modelData;
    countUnknownRemovals(this.#setup.gatedRun, this.#beforeCallback ?? input);
    const spoken = this.#modelHasSpoken(this.#beforeCallback ?? input);
    const added = own && spoken ? new AddedMessages(input, this.#opening) : undefined;
    // For the first prompt, the items as they were before the app's callback and filter.
    const unfiltered =
      this.#newMessages && spoken ? (this.#beforeCallback ?? (own && structuredClone(input))) : undefined;
    let prompt = own ? await own(given) : given.modelData;
    if (!Array.isArray(prompt?.input)) return prompt;
    if (added) prompt = { ...prompt, input: added.mark(prompt.input) };

    const messages = this.#read(prompt.input);
    if (spoken) {
      if (unfiltered) this.#rebuildFrom(unfiltered, instructions);
      this.#show(instructions, this.#withNewMessages(messages));
    } else {
      this.#opening = prompt.input.flatMap(textOnly);
      this.#show(prompt.instructions ?? instructions, messages);
    }
    this.#newMessages = undefined;
    this.#beforeCallback = undefined;
    return prompt;
  }

  #modelHasSpoken(items: readonly AgentInputItem[]): boolean {
    const { gatedRun, serverManaged } = this.#setup;
    if (gatedRun.modelHasAnswered || serverManaged) return true;
    if (items.some((item) => isOfTurn(item) || markOfMessage(item))) return true;
    // A session that holds messages and no turn may have been compacted, unless the host vouches that it is whole.
    const stored = items.flatMap(textOnly).length > (this.#newMessages?.length ?? 0);
    return stored && gatedRun.history === "partial";
  }

  /** Turns that a filter hides from the model still happened, and the gate may have no other record of them. */
  #rebuildFrom(items: readonly AgentInputItem[], instructions: string | undefined): void {
    const messages = this.#read(items);
    const end = endOfTurns(messages);
    if (end === 0 || this.#setup.gatedRun.hasTurns) return;
    // The files after the last turn are recorded with the prompt itself, if the filter kept them.
    const earlier = messages.filter(({ role }, at) => at < end || role !== "attachment");
    this.#show(instructions, this.#withNewMessages(earlier));
  }

  /** Ends a history with the host's new messages, whatever a filter made of them. Other text there gives no origin. */
  #withNewMessages(messages: readonly Message<unknown>[]): Message<unknown>[] {
    const end = endOfTurns(messages);
    const own = this.#read(this.#newMessages ?? []);
    const texts = new Set(own.flatMap((message) => ("content" in message ? message.content : [])));
    const others = messages.slice(end).flatMap((message): Message<unknown>[] => {
      if (message.role !== "user" && message.role !== "system") return [message];
      if (texts.has(message.content)) return [];
      // This message isn't one of the new ones. After a turn, an earlier run left it unanswered. With no turn before
      // it, it may be a summary of the turns.
      return end > 0 ? [] : [{ role: "summary", content: message.content }];
    });
    return [...messages.slice(0, end), ...own, ...others];
  }

  #show(instructions: string | undefined, messages: readonly Message<unknown>[]): void {
    const head = instructions ? instructionMessages(instructions) : [];
    if (this.#setup.serverManaged) head.push(TURNS_MISSING);
    this.#setup.gatedRun.prompt([...head, ...attachmentsIn(this.variables), ...messages]);
  }
}

function instructionMessages(text: string): Message<unknown>[] {
  const [start, end] = [text.indexOf(MEMORY_BEGINS), text.lastIndexOf(MEMORY_ENDS)];
  if (start < 0 || end < start) return [{ role: "system", content: text }];
  return [
    { role: "system", content: text.slice(0, start) + text.slice(end) },
    { role: "attachment", kind: "memory", part: text.slice(start, end) },
  ];
}

/** A copy of a user's or a system message, without its attachments. */
function textOnly(item: AgentInputItem): AgentInputItem[] {
  const message = inputMessageOf(item);
  return message ? [{ role: message.role, content: message.content, providerData: item.providerData }] : [];
}

function endOfTurns(messages: readonly Message<unknown>[]): number {
  return messages.findLastIndex(({ role }) => role === "assistant" || role === "tool") + 1;
}
