import { type GatedCall, GatedRun, type Target } from "../../../instrumentation/src/index.js";
import { readMcpResult } from "../../../transcript/src/index.js";
import { claimEnclosingCall } from "./enclosing-call.js";
import { type Fields, fieldsOf, refusal } from "./results.js";
import type { ServerInputs } from "./server-inputs.js";

type Running = Pick<GatedCall, "within" | "finish" | "distrust">;
type Open = (params: Fields) => AsyncIterable<unknown>;

interface ToolCallsOptions {
  readonly target: Target;
  readonly prefix: string;
  readonly inputs: ServerInputs;
  /** Lists the server's tools, if nobody has. */
  readonly ensureTools: () => Promise<void> | undefined;
}

/** Takes every `tools/call` through the gate, however it is sent. */
export class ToolCalls {
  readonly #options: ToolCallsOptions;

  constructor(options: ToolCallsOptions) {
    this.#options = options;
  }

  async call(given: unknown, send: (params: Fields) => unknown): Promise<unknown> {
    const params = copyParams(given);
    const running = await this.#begin(params, GatedRun.current(this.#options.target));
    if (!running) return refusal();
    try {
      const result = await running.within(() => send(params));
      finish(running, result);
      return result;
    } catch (error) {
      running.finish("error", error);
      throw error;
    }
  }

  /** For the 1.x SDK's streams, which report on a task and end with a result or an error. */
  stream(given: unknown, open: Open): AsyncGenerator<unknown> {
    // A generator's body runs in the context of its reader, which may be another conversation's.
    return this.#stream(given, open, GatedRun.current(this.#options.target));
  }

  async *#stream(given: unknown, open: Open, madeIn: GatedRun | undefined): AsyncGenerator<unknown> {
    const params = copyParams(given);
    const running = await this.#begin(params, madeIn);
    if (!running) return yield { type: "result", result: refusal() };
    let lastStatus: unknown;
    let messages: AsyncIterator<unknown> | undefined;
    try {
      messages = running.within(() => open(params)[Symbol.asyncIterator]());
      const next = messages.next.bind(messages);
      for (let step = await running.within(next); !step.done; step = await running.within(next)) {
        const { type, result, error, task } = fieldsOf(step.value);
        if (type === "result") finish(running, result);
        else if (type === "error") running.finish("error", error);
        else lastStatus = task;
        yield step.value;
      }
    } catch (error) {
      running.finish("error", error);
      throw error;
    } finally {
      // A stream that was left early has no result.
      running.finish("error", lastStatus ?? null);
      await messages?.return?.();
    }
  }

  /** Undefined if the call is stopped. The request that it was made in may have closed since. */
  async #begin(params: Fields, madeIn: GatedRun | undefined): Promise<Running | undefined> {
    const { target, prefix, inputs, ensureTools } = this.#options;
    const name = String(params.name);
    const tool = prefix + name;
    await inputs.listing(ensureTools);
    inputs.checkGuards([name]);
    // Outside any request, the gate can't know what the model has read.
    const gatedRun = GatedRun.join(madeIn?.conversation ?? target, { continued: true });
    if (gatedRun.ownsRequest) gatedRun.conversation.end();
    let running: GatedCall | undefined;
    try {
      const enclosing = claimEnclosingCall(gatedRun, { name, tool, arguments: params.arguments });
      inputs.showDescriptions(gatedRun);
      if (enclosing && inputs.countedFor(enclosing)) return partOf(enclosing);
      // A verdict from before the descriptions were on record didn't count them, so that call is judged again.
      const call = { tool: enclosing?.decision.tool ?? tool, arguments: params.arguments ?? {} };
      // The MCP SDK's own spans have no prefix.
      const gated = gatedRun.callWithoutId(call, name);
      // Even a refusal ends a tick later, so that calls which start together share their turn.
      await gated.screen();
      running = gated.tryBegin();
      return running && closing(gatedRun, running);
    } finally {
      if (!running) gatedRun.close();
    }
  }
}

function closing(gatedRun: GatedRun, running: GatedCall): Running {
  return {
    within: (work) => running.within(work),
    distrust: (as) => running.distrust(as),
    finish(outcome, value) {
      running.finish(outcome, value);
      gatedRun.close();
    },
  };
}

/** The other adapter records the result, but may not know an MCP error when it sees one. */
function partOf(enclosing: GatedCall): Running {
  let finished = false;
  return {
    within: (work) => work(),
    distrust: () => enclosing.countAsSource(),
    finish(outcome) {
      if (!finished && outcome === "error") enclosing.countAsSource();
      finished = true;
    },
  };
}

function finish(running: Running, result: unknown): void {
  const { outcome, content, mark } = readMcpResult(result);
  if (mark === "source") running.distrust(mark);
  running.finish(outcome, content);
}

/** The gate judges what goes over the wire, and the caller can't change it afterwards. */
function copyParams(params: unknown): Fields {
  if (typeof fieldsOf(params).name !== "string") {
    throw new TypeError('A tool call needs the name of its tool, as in callTool({ name: "search", arguments: {} }).');
  }
  return JSON.parse(JSON.stringify(params));
}
