import type { Step } from "../../../core/src/index.js";
import type { Message, ToolResult } from "../messages/message.js";
import { type SpanLink, spanKey } from "../span-tree/activity.js";
import { descendants, type SpanNode } from "../span-tree/trace-tree.js";
import { AgentRun, SpansRead } from "./agent-run.js";
import { accountOf, type CallFilter, type Extent, StepWriter } from "./step-writer.js";

/**
 * Turns one conversation's spans into the steps that the engine judges. It is incremental: the span processor gives it
 * spans as they end and takes the new steps each time, and a reader of stored traces gives it all of them at once.
 */
export class Builder {
  /** `service`, `agent` and `model`, where the spans name them. */
  labels: Readonly<Record<string, string>> = {};
  readonly #spansRead = new SpansRead();
  readonly #run = new AgentRun(this.#spansRead);
  readonly #writer: StepWriter;
  readonly #steps: Step[] = [];

  /** @param countedElsewhere Picks the calls to leave out, because spangate's own spans record them. */
  constructor(countedElsewhere?: CallFilter) {
    this.#writer = new StepWriter((step) => this.#steps.push(step), countedElsewhere);
  }

  get remarks(): Pick<StepWriter, "incomplete" | "structuredOutputs"> {
    return this.#writer;
  }

  /** A span that was still running may be given again. */
  read(roots: readonly SpanNode[]): void {
    this.labels = { ...labelsOf(descendants(roots)), ...this.labels };
    this.#run.readSpans(roots);
  }

  /** The steps that haven't been taken yet. */
  takeSteps(extent: Extent): Step[] {
    this.#writer.write(this.#run, extent);
    return this.#steps.splice(0);
  }

  /** The call that a tool span records, as it is known now. `index` counts the call steps from 0. */
  callIn(span: SpanLink): (ReturnType<typeof accountOf> & { readonly index: number | undefined }) | undefined {
    const call = this.#spansRead.calls.get(spanKey(span));
    return call && { ...accountOf(call), index: call.index };
  }
}

export interface BuiltMessages {
  readonly steps: Step[];
  /** Why the steps may lack events or edges. */
  readonly incomplete: string[];
  /**
   * What an input, a model turn or a result was made from. A turn has the text of its answer. The result of a call that
   * no message answers, and the stand-in for a missing first user message, have nothing.
   */
  readonly messageOf: ReadonlyMap<Step, Message<unknown> | ToolResult<unknown>>;
}

/** The steps of a conversation that is given as one whole list of messages, as in a log or a framework's history. */
export function buildFromMessages(messages: readonly Message<unknown>[]): BuiltMessages {
  const steps: Step[] = [];
  const messageOf = new Map<Step, Message | ToolResult>();
  const writer = new StepWriter((step, message) => {
    steps.push(step);
    if (message) messageOf.set(step, message);
  });
  const run = new AgentRun(new SpansRead());
  // A whole list needs no values compared, so they can be any JavaScript values.
  run.readList(messages as readonly Message[]);
  writer.write(run, "end");
  return { steps, incomplete: [...writer.incomplete], messageOf };
}

function labelsOf(nodes: readonly SpanNode[]): Record<string, string> {
  const nameOf = (wanted: string, among: readonly (SpanNode | undefined)[]) =>
    among.find((node) => node?.activity.kind === wanted && node.activity.name)?.activity.name;
  // A workflow or a gateway may wrap the agent that does the work.
  const first = nodes.find(({ activity }) => activity.kind !== "agent") ?? nodes[0];
  const agent = nameOf("agent", [first?.parent, ...nodes]);
  const labels = Object.entries({ service: first?.activity.service, agent, model: nameOf("model", nodes) });
  return Object.fromEntries(labels.filter((label): label is [string, string] => label[1] !== undefined));
}
