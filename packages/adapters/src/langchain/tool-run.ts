import { isDeepStrictEqual } from "node:util";
import { type BaseMessage, type ToolCall as Call, ToolMessage } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import { isCommand, isGraphBubbleUp, isParentCommand } from "@langchain/langgraph";
import { readContent } from "../../../core/src/index.js";
import { BlockedError, MESSAGE_FOR_MODEL } from "../../../instrumentation/src/blocked-error.js";
import type { RunningCall, ToolResult } from "../../../instrumentation/src/session/gated-call.js";
import type { ToolCall } from "../../../instrumentation/src/session/messages.js";
import type { Session } from "../../../instrumentation/src/session/session.js";
import { textOf } from "../message-text.js";
import { messagesIn } from "./commands.js";
import { noteHandedOver } from "./handoffs.js";
import { readResult } from "./history.js";
import { InnerAgentWatch } from "./inner-agent-watch.js";
import { hostSubAgents } from "./step.js";

export interface Invokable {
  readonly name: string;
  invoke(call: Call, config?: RunnableConfig): Promise<unknown>;
}

/** A stand-in for a tool that differs only in `invoke`. */
export function withInvoke<Tool extends object>(tool: Tool, invoke: Invokable["invoke"]): Tool {
  return new Proxy(tool, { get: (_, key) => (key === "invoke" ? invoke : Reflect.get(tool, key)) });
}

/** One call's way through the gate. */
export class ToolRun {
  readonly #session: Session;
  readonly #state: readonly BaseMessage[];
  #call: ToolCall;
  #admitted: { readonly running: RunningCall; readonly arguments: unknown; endSubAgents(): void } | undefined;

  /** `state` has the graph's messages from before the call. */
  constructor(session: Session, call: ToolCall, state: readonly BaseMessage[]) {
    this.#session = session;
    this.#state = state;
    this.#call = call;
  }

  /** Does `work` if the gate lets the call run, and records what came of it. `work` runs the tool with `invoke`. */
  async perform<Result>(work: () => Promise<Result>): Promise<Result | ToolMessage> {
    await this.#admit();
    if (!this.#admitted) return this.#refusal();
    try {
      const result = await this.#admitted.running.within(work);
      this.#finish(this.#read(result));
      return result;
    } catch (error) {
      if (isParentCommand(error)) this.#finish(this.#read(error.command));
      else if (isGraphBubbleUp(error)) this.#leave()?.pause();
      else this.#finish({ outcome: "error", value: error });
      throw error;
    }
  }

  /** Runs the tool, once the gate has judged any change that later middleware made to its arguments. */
  async invoke(tool: Invokable, call: Call, config?: RunnableConfig): Promise<unknown> {
    if (this.#admitted && !isDeepStrictEqual(readContent(call.args).value, this.#admitted.arguments)) {
      this.#leave()?.pause();
      this.#call = { ...this.#call, arguments: call.args };
      await this.#admit();
    }
    if (!this.#admitted) return this.#refusal();
    const { running } = this.#admitted;
    return running.within(() => tool.invoke(call, new InnerAgentWatch(running).addTo(config)));
  }

  async #admit(): Promise<void> {
    const gated = this.#session.call(this.#call);
    try {
      // With no way to ask, this records that there was no approver, and rejects.
      if ((await gated.screen()) === "ask") return await gated.execute(() => {});
      const running = gated.begin();
      const args = readContent(this.#call.arguments).value;
      this.#admitted = { running, arguments: args, endSubAgents: running.within(hostSubAgents) };
    } catch (error) {
      if (!(error instanceof BlockedError)) throw error;
    }
  }

  #leave(): RunningCall | undefined {
    const admitted = this.#admitted;
    this.#admitted = undefined;
    admitted?.endSubAgents();
    return admitted?.running;
  }

  #finish({ outcome, value }: ToolResult): void {
    this.#leave()?.finish(outcome, value);
  }

  #read(result: unknown): ToolResult {
    if (ToolMessage.isInstance(result)) return readResult(result);
    if (!isCommand(result)) return { outcome: "ok", value: result };
    const messages = messagesIn(result);
    const own = messages.filter(ToolMessage.isInstance).findLast(({ tool_call_id: id }) => id === this.#call.id);
    const { request } = this.#session;
    // A handoff often passes the whole history on, or repeats what the user wrote.
    const added = messages
      .filter((message) => message.type !== "tool" && message.type !== "ai" && !this.#state.includes(message))
      .map(textOf)
      .filter((text) => !request.use(({ ledger }) => ledger.isOwnMessage(text)));
    for (const text of added) noteHandedOver(request, text);
    if (own) return readResult(own);
    this.#admitted?.running.distrust("hearsay");
    return { outcome: "ok", value: added.join("\n") };
  }

  #refusal(): ToolMessage {
    const { id, tool } = this.#call;
    return new ToolMessage({ content: MESSAGE_FOR_MODEL, tool_call_id: id, name: tool, status: "error" });
  }
}
