import { type Attributes, ROOT_CONTEXT, type Span, type Tracer, trace } from "@opentelemetry/api";
import type { Dialect } from "./dialects.js";
import { listOf } from "./work.js";

/** Makes spans on a clock that ticks at each start and end, so that no two times tie. */
export class SpanWriter {
  readonly #tracer: Tracer;
  #millis = Date.now();

  constructor(tracer: Tracer) {
    this.#tracer = tracer;
  }

  /** Spans of different names are taken for the work of different instrumentations. */
  start(attributes: Attributes, parent?: Span, name = "span"): Span {
    const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    return this.#tracer.startSpan(name, { attributes, startTime: new Date(this.#millis++) }, context);
  }

  end(span: Span): void {
    span.end(new Date(this.#millis++));
  }

  /** A span with nothing inside it. */
  leaf(attributes: Attributes, parent: Span): void {
    this.end(this.start(attributes, parent));
  }
}

/** Writes what happens under an agent's span, and returns how many calls that is. */
export type Agent = (spans: SpanWriter, dialect: Dialect, root: Span, size: number) => number;

export const oneTurn: Agent = (spans, { model, tool }, root, size) => {
  spans.leaf(model(size), root);
  for (let n = 0; n < size; n++) spans.leaf(tool(), root);
  return size;
};

export const manyTurns: Agent = (spans, dialect, root, size) => {
  for (let n = 0; n < size; n++) oneTurn(spans, dialect, root, 1);
  return size;
};

export const overlapping: Agent = (spans, { model, tool }, root, size) => {
  spans.leaf(model(size), root);
  for (const span of listOf(size, () => spans.start(tool(), root))) spans.end(span);
  return size;
};

export const overlappingWithoutModel: Agent = (spans, { tool }, root, size) => {
  for (const span of listOf(size, () => spans.start(tool(), root))) spans.end(span);
  return size;
};

export const recordedTwice: Agent = (spans, { model, tool }, root, size) => {
  spans.leaf(model(size), root);
  for (let n = 0; n < size; n++) {
    const both = [spans.start(tool(), root, "framework"), spans.start(tool(), root, "client")];
    for (const span of both.reverse()) spans.end(span);
  }
  return size;
};

/** Each sub-agent runs during a call, and makes one of its own. Its span hangs under that call's, or under the caller's. */
export function subAgents(under: "call" | "caller"): Agent {
  return (spans, dialect, root, size) => {
    for (let n = 0; n < size; n++) {
      const call = spans.start(dialect.tool("delegate"), root);
      const agent = spans.start(dialect.agent, under === "call" ? call : root);
      oneTurn(spans, dialect, agent, 1);
      spans.end(agent);
      spans.end(call);
    }
    return 2 * size;
  };
}

/** Each agent makes a call, and hands over to the next, whose span is inside its own. */
export const nestedAgents: Agent = (spans, dialect, root, size) => {
  const agents: Span[] = [];
  for (let n = 0; n < size; n++) {
    const agent = spans.start(dialect.agent, agents.at(-1) ?? root);
    oneTurn(spans, dialect, agent, 1);
    agents.push(agent);
  }
  for (const agent of agents.reverse()) spans.end(agent);
  return size;
};
