import { type GatedCall, GatedRun } from "../../../instrumentation/src/index.js";
import { readMcpResult, type ToolResult } from "../../../transcript/src/index.js";
import type { Fields } from "../members.js";
import { readWithin } from "../read-within.js";
import { claimEnclosing } from "./enclosing-call.js";
import type { ServerInputs } from "./server-inputs.js";

/** Sends a request with these parameters to the server. */
export type Send = (params: unknown) => unknown;

/** A call that the gate lets go to the server. Only its first `finish` counts. */
interface Running extends Pick<GatedCall, "within"> {
  finish(result: ToolResult<unknown>): void;
}

/** Takes a `tools/call` through the gate. */
export async function callTool(inputs: ServerInputs, given: unknown, send: Send): Promise<unknown> {
  const params = copyParams(given);
  const running = await begin(inputs, params, GatedRun.current(inputs.target));
  if (typeof running === "string") return refusal(running);
  try {
    const result = await running.within(() => send(params));
    running.finish(readMcpResult(result));
    return result;
  } catch (error) {
    running.finish({ outcome: "error", content: error });
    throw error;
  }
}

/** The same for the 1.x SDK's streams, which report on a task and end with a result or an error. */
export function streamTool(inputs: ServerInputs, given: unknown, open: Send): AsyncGenerator<unknown> {
  // A generator's body runs in the context of its reader, which may be another conversation's.
  const madeIn = GatedRun.current(inputs.target);
  return (async function* () {
    const params = copyParams(given);
    const running = await begin(inputs, params, madeIn);
    if (typeof running === "string") return yield { type: "result", result: refusal(running) };
    let lastStatus: unknown;
    try {
      for await (const message of readWithin(running, running.within(() => open(params)) as AsyncIterable<unknown>)) {
        const { type, result, error, task }: Fields = Object(message);
        if (type === "result") running.finish(readMcpResult(result));
        else if (type === "error") running.finish({ outcome: "error", content: error });
        else lastStatus = task;
        yield message;
      }
    } catch (error) {
      running.finish({ outcome: "error", content: error });
      throw error;
    } finally {
      // A stream that was left early has no result.
      running.finish({ outcome: "error", content: lastStatus ?? null });
    }
  })();
}

/**
 * Judges a call and starts it. For a stopped call, it returns the message for the model. The request that the call was
 * `madeIn` may have closed since.
 */
async function begin(inputs: ServerInputs, params: Fields, madeIn: GatedRun | undefined): Promise<Running | string> {
  const name = String(params.name);
  const tool = inputs.prefix + name;
  await inputs.requestListing(() => inputs.catalogue.ensureTools());
  inputs.checkGuards([name]);
  // Outside any request, the gate can't know what the model has read.
  const gatedRun = GatedRun.join(madeIn?.conversation ?? inputs.target, { continued: true });
  if (gatedRun.ownsRequest) gatedRun.conversation.end();
  let running: GatedCall | undefined;
  try {
    const enclosing = claimEnclosing(gatedRun, name, tool, params.arguments);
    inputs.showDescriptions(gatedRun);
    if (enclosing && inputs.descriptionsCountedFor(enclosing)) return partOf(enclosing);
    // A verdict from before the descriptions were on record didn't count them, so that call is judged again.
    const call = { tool: enclosing?.decision.tool ?? tool, arguments: params.arguments ?? {} };
    // The unprefixed name is passed too, because the MCP SDK's own spans use it.
    const gated = gatedRun.callWithoutId(call, name);
    // Awaited even for a stopped call, so that calls which start together are all judged before any has a result, and
    // so share a turn.
    await gated.screen();
    running = gated.tryBegin();
    return running ? ownCall(gatedRun, running) : gated.messageForModel;
  } finally {
    if (!running) gatedRun.close();
  }
}

function ownCall(gatedRun: GatedRun, call: GatedCall): Running {
  return {
    within: (work) => call.within(work),
    finish({ outcome, content, mark }) {
      if (mark === "source") call.distrust(mark);
      call.finish(outcome, content);
      gatedRun.close();
    },
  };
}

/** The other adapter records the result, but may not know an MCP error when it sees one. */
function partOf(enclosing: GatedCall): Running {
  let finished = false;
  return {
    within: (work) => work(),
    finish({ outcome, mark }) {
      if (mark === "source" || (!finished && outcome === "error")) enclosing.countAsSource();
      finished = true;
    },
  };
}

function refusal(text: string): Fields {
  return { content: [{ type: "text", text }], isError: true };
}

/**
 * A JSON copy of the parameters, so that the gate judges what goes over the wire, and the caller can't change it
 * afterwards.
 */
function copyParams(params: unknown): Fields {
  if (typeof Object(params).name !== "string") {
    throw new TypeError('A tool call needs the name of its tool, as in callTool({ name: "search", arguments: {} }).');
  }
  return JSON.parse(JSON.stringify(params));
}
