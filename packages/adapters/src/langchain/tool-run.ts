import { isDeepStrictEqual } from "node:util";
import type { RunnableConfig } from "@langchain/core/runnables";
import { readContent } from "../../../core/src/index.js";
import { BlockedError, type GatedCall, type GatedRun, type ModelCall } from "../../../instrumentation/src/index.js";
import { MESSAGE_FOR_MODEL, type ResultMark } from "../../../transcript/src/index.js";
import { type CallReader, toCall } from "./call-reader.js";
import { type BaseMessage, type Call, isCommand, isGraphBubbleUp, isParentCommand, ToolMessage } from "./framework.js";
import { InnerAgentWatch } from "./inner-agent-watch.js";
import { describeTool } from "./offered-tools.js";
import { judgedForm } from "./parsed-arguments.js";
import { forgetPaused, notePaused } from "./paused-calls.js";
import { hostSubAgents } from "./step.js";
import { type Invokable, invokeWith } from "./tool-input.js";
import { finishWithOutput } from "./tool-output.js";

/** What the calls of one step share. */
export interface ToolStep {
  readonly gatedRun: GatedRun;
  readonly calls: CallReader;
  /** The graph's messages from before the calls. */
  readonly state: readonly BaseMessage[];
  /** Gets each result's mark, by the call's id. */
  readonly marks: Map<string, ResultMark | undefined>;
}

/** One call's way through the gate. */
export class ToolRun {
  readonly #step: ToolStep;
  #call: ModelCall;
  #admitted: { readonly running: GatedCall; readonly arguments: unknown; endSubAgents(): void } | undefined;
  /** The call as it reached the tool, before the schema. */
  #given: ModelCall | undefined;

  constructor(step: ToolStep, call: ModelCall) {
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
      this.#finish((last) => finishWithOutput(this.#step, this.#call, last, { output: result, ran: this.invoked }));
      return result;
    } catch (error) {
      // LangGraph knows its own errors by name, which an error that is built from a server's reply can have too.
      if (error && isParentCommand(error) && isCommand(error.command)) {
        this.#finish((last) => finishWithOutput(this.#step, this.#call, last, { output: error.command, ran: true }));
      } else if (error && isGraphBubbleUp(error)) {
        this.#leave()?.pause();
        if (this.#given) notePaused(this.#step.gatedRun, this.#given, this.#call.arguments);
      } else this.#finish((last) => last.finish("error", error));
      throw error;
    }
  }

  /** Runs the tool, once the gate has judged any change that later middleware made to its arguments. */
  async invoke(tool: Invokable, call: Call, config?: RunnableConfig): Promise<unknown> {
    const input = await this.#step.calls.inputFor(tool, { ...call, name: this.#call.tool });
    const args = judgedForm(input, describeTool(tool).schema);
    if (this.#admitted && !isDeepStrictEqual(readContent(args).value, this.#admitted.arguments)) {
      this.#leave()?.pause();
      this.#call = { ...this.#call, arguments: args };
      await this.#admit();
    }
    if (!this.#admitted) return this.#refusal();
    const { running } = this.#admitted;
    this.#given = toCall({ ...call, name: this.#call.tool });
    const watched = (): RunnableConfig => new InnerAgentWatch(running, this.#call.id).addTo(config);
    return running.within(() => invokeWith(tool, call, input, watched()));
  }

  async #admit(): Promise<void> {
    const gated = this.#step.gatedRun.call(this.#call);
    try {
      // With no way to ask, this records that there was no approver, and rejects.
      if ((await gated.screen()) === "ask") return await gated.execute(() => {});
      // Meanwhile another call with the same id may have taken this one's record.
      const running = this.#step.gatedRun.call(this.#call).begin();
      const args = readContent(this.#call.arguments).value;
      this.#admitted = { running, arguments: args, endSubAgents: hostSubAgents(running) };
    } catch (error) {
      if (!(error instanceof BlockedError)) throw error;
    }
  }

  #leave(): GatedCall | undefined {
    const admitted = this.#admitted;
    this.#admitted = undefined;
    admitted?.endSubAgents();
    return admitted?.running;
  }

  #finish(record: (running: GatedCall) => void): void {
    const running = this.#leave();
    if (!running) return;
    record(running);
    this.#step.marks.set(this.#call.id, running.mark);
    this.#step.calls.forget(this.#call);
    if (this.#given) forgetPaused(this.#step.gatedRun, this.#given);
  }

  #refusal(): ToolMessage {
    const { id, tool } = this.#call;
    return new ToolMessage({ content: MESSAGE_FOR_MODEL, tool_call_id: id, name: tool, status: "error" });
  }
}
