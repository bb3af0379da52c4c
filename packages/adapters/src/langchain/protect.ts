import type { RunnableConfig } from "@langchain/core/runnables";
import type { ToolNode } from "@langchain/langgraph/prebuilt";
import { checkTools, type Gate, gateOf, type Target } from "../../../instrumentation/src/index.js";
import { BaseMessage, type Call } from "./framework.js";
import { markResults } from "./marks.js";
import { describeTool } from "./offered-tools.js";
import { checkProtectOptions, type ProtectOptions } from "./options.js";
import { askPerson } from "./questions.js";
import { markAddedBeforeFirstStep } from "./run-start.js";
import { watchRuns } from "./runs.js";
import type { Step } from "./step.js";
import { inStep } from "./step-request.js";
import { type Invokable, standIn } from "./tool-input.js";
import { ToolRun } from "./tool-run.js";
import { catchUp, unansweredCalls } from "./turn.js";
import { checkGraphVersions } from "./versions.js";

/** What a ToolNode has behind its public type. */
interface NodeInside {
  readonly tools: readonly Invokable[];
  run(input: unknown, config: RunnableConfig): Promise<unknown>;
}

const protections = new WeakMap<object, { readonly gate: Gate; readonly inner: object }>();

/**
 * Gives a tool node whose calls pass the gate. The one that you hand in is unchanged.
 *
 * ```ts
 * graph.addNode("tools", protect(gate, new ToolNode(tools)));
 * ```
 *
 * @throws ConfigError if a guard path isn't in its tool's schema, and an Error if the installed LangGraph isn't supported.
 */
export function protect<Node extends ToolNode>(target: Target, toolNode: Node, options: ProtectOptions = {}): Node {
  checkGraphVersions();
  const gate = gateOf(target);
  checkProtectOptions(options);
  const earlier = protections.get(toolNode);
  const node = (earlier?.gate === gate ? earlier.inner : toolNode) as NodeInside;
  if (typeof node?.run !== "function" || !Array.isArray(node.tools)) {
    throw new TypeError("protect takes LangGraph's ToolNode. For createAgent, use spangateMiddleware.");
  }
  checkTools(target, node.tools.map(describeTool));
  watchRuns();

  async function run(this: NodeInside, input: unknown, config: RunnableConfig): Promise<unknown> {
    checkTools(target, this.tools.map(describeTool));
    const { messages: given, lg_tool_call: sent } = Array.isArray(input) ? { messages: input } : Object(input);
    const messages = Array.isArray(given) ? given.filter(BaseMessage.isInstance) : [];
    const facts = { node: "tools", tools: this.tools, state: messages, configurable: config.configurable } as const;
    return inStep(target, options, facts, async (step) => {
      await markAddedBeforeFirstStep(step);
      const [unanswered] = await Promise.all([step.read(unansweredCalls(messages)), step.readHistory(messages)]);
      if (messages.length > 0) catchUp(step);
      // A Send with only the call doesn't show what the model has read.
      else if (step.gatedRun.isEmpty) step.gatedRun.lose("its tool node got a call without the messages");
      await askPerson(step, sent ? await step.read([sent]) : unanswered);
      const tools = this.tools.map((tool) => gated(step, tool));
      const output = await node.run.call(Object.create(this, { tools: { value: tools } }), input, config);
      // The node writes the message itself for an error, and for a tool that returns a bare value.
      const written = [output].flat().flatMap((each) => Object(each).messages ?? each);
      markResults(written, step.marks);
      return output;
    });
  }

  const guarded = Object.assign(Object.create(node), { run });
  guarded.func = run.bind(guarded);
  protections.set(guarded, { gate, inner: node });
  return guarded;
}

function gated(step: Step, tool: Invokable): Invokable {
  async function invoke(call: Call, config?: RunnableConfig): Promise<unknown> {
    // A subclass of the node may pick a tool by another name than the call's.
    const run = new ToolRun(step, await step.readOne({ ...call, name: tool.name }));
    return run.perform(() => run.invoke(tool, call, config));
  }
  return standIn(tool, { invoke });
}
