import { isDeepStrictEqual } from "node:util";
import type { RunnableConfig } from "@langchain/core/runnables";
import { readContent } from "../../../core/src/index.js";
import { BlockedError, type GatedCall, type ModelCall } from "../../../instrumentation/src/index.js";
import { MESSAGE_FOR_MODEL } from "../../../transcript/src/index.js";
import { type Call, isCommand, isGraphBubbleUp, isParentCommand, ToolMessage } from "./framework.js";
import { watchInnerAgents } from "./inner-agent-watch.js";
import { forgetPaused, notePaused } from "./paused-calls.js";
import type { Step } from "./step.js";
import { closeSubAgents, parentCalls } from "./step-request.js";
import { type Invokable, invokeWith, judgedForm, toCall } from "./tool-input.js";
import { finishWithOutput } from "./tool-output.js";

/** Takes one tool call through the gate: judges it, runs it if it may run, and records the outcome. */
export class ToolRun {
  readonly #step: Step;
  #call: ModelCall;
  /** Set while the gate lets it run, with a copy of the arguments that it judged. */
  #admitted: { readonly running: GatedCall; readonly arguments: unknown } | undefined;
  /** The call as it reached the tool, before the schema. */
  #given: ModelCall | undefined;
  #messageForModel: string = MESSAGE_FOR_MODEL;

  constructor(step: Step, call: ModelCall) {
    this.#step = step;
    this.#call = call;
  }

  /** Whether `invoke` has reached the tool. Later middleware may answer in its place. */
  get invoked(): boolean {
    return this.#given !== undefined;
  }

  /** Does `work` if the gate lets the call run, and records what came of it. `work` runs the tool with `invoke`. */
  async perform<Result>(work: (running: GatedCall) => Promise<Result>): Promise<Result | ToolMessage> {
    await this.#admit();
    if (!this.#admitted) return this.#refusal();
    const { running } = this.#admitted;
    try {
      const result = await running.within(() => work(running));
      this.#finish((last) => finishWithOutput(this.#step, last, this.#call.id, result, this.invoked));
      return result;
    } catch (error) {
      // LangGraph recognises its control-flow errors by name alone. An error built from a server's reply could have
      // that name, so the command is checked too.
      if (error && isParentCommand(error) && isCommand(error.command)) {
        this.#finish((last) => finishWithOutput(this.#step, last, this.#call.id, error.command, true));
      } else if (error && isGraphBubbleUp(error)) {
        this.#leave()?.pause();
        if (this.#given) notePaused(this.#step.gatedRun, this.#given, this.#call.arguments);
      } else this.#finish((last) => last.finish("error", error));
      throw error;
    }
  }

  /** Runs the tool, once the gate has judged any change that later middleware made to its arguments. */
  async invoke(tool: Invokable, call: Call, config?: RunnableConfig): Promise<unknown> {
    const input = await this.#step.inputFor(tool, { ...call, name: this.#call.tool });
    const args = judgedForm(tool, input);
    if (this.#admitted && !isDeepStrictEqual(readContent(args).value, this.#admitted.arguments)) {
      this.#leave()?.pause();
      this.#call = { ...this.#call, arguments: args };
      await this.#admit();
    }
    if (!this.#admitted) return this.#refusal();
    const { running } = this.#admitted;
    this.#given = toCall({ ...call, name: this.#call.tool });
    return running.within(() => invokeWith(tool, call, input, watchInnerAgents(running, this.#call.id, config)));
  }

  async #admit(): Promise<void> {
    const gated = this.#step.gatedRun.call(this.#call);
    try {
      // With no way to ask, this records that there was no approver, and rejects.
      if ((await gated.screen()) === "ask") return await gated.execute(() => {});
      // Looked up again, because another call with the same id may have replaced this one's record during the wait.
      const running = this.#step.gatedRun.call(this.#call).begin();
      this.#admitted = { running, arguments: readContent(this.#call.arguments).value };
      parentCalls.add(running);
    } catch (error) {
      if (!(error instanceof BlockedError)) throw error;
      this.#messageForModel = error.messageForModel;
    }
  }

  /** Takes the running call, to pause or to finish it. */
  #leave(): GatedCall | undefined {
    const running = this.#admitted?.running;
    this.#admitted = undefined;
    if (running) closeSubAgents(running);
    return running;
  }

  #finish(record: (running: GatedCall) => void): void {
    const running = this.#leave();
    if (!running) return;
    record(running);
    this.#step.marks.set(this.#call.id, running.mark);
    this.#step.forget(this.#call);
    if (this.#given) forgetPaused(this.#step.gatedRun, this.#given);
  }

  #refusal(): ToolMessage {
    const { id, tool } = this.#call;
    return new ToolMessage({ content: this.#messageForModel, tool_call_id: id, name: tool, status: "error" });
  }
}
