import { BaseMessage, type ToolCall as Call } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import type { ToolNode } from "@langchain/langgraph/prebuilt";
import { checkTools } from "../../../instrumentation/src/session/check-tools.js";
import { type Session, settingsOf, type Target } from "../../../instrumentation/src/session/session.js";
import type { Settings } from "../../../instrumentation/src/settings.js";
import { toCall } from "./history.js";
import { describeTool } from "./offered-tools.js";
import { checkProtectOptions, type ProtectOptions } from "./options.js";
import { askPerson } from "./questions.js";
import { inStep } from "./step.js";
import { type Invokable, ToolRun, withInvoke } from "./tool-run.js";
import { catchUp, unansweredCalls } from "./turn.js";

/** What a ToolNode has behind its public type. */
interface NodeInside {
  readonly tools: readonly Invokable[];
  run(input: unknown, config: RunnableConfig): Promise<unknown>;
}

const protections = new WeakMap<object, { readonly settings: Settings; readonly inner: object }>();

/**
 * Gives a tool node whose calls pass the gate. The one that you hand in is unchanged.
 *
 * ```ts
 * graph.addNode("tools", protect(gate, new ToolNode(tools)));
 * ```
 *
 * @throws ConfigError if a guard path isn't in its tool's schema.
 */
export function protect<Node extends ToolNode>(target: Target, toolNode: Node, options: ProtectOptions = {}): Node {
  const settings = settingsOf(target);
  checkProtectOptions(options);
  const earlier = protections.get(toolNode);
  const node = (earlier?.settings === settings ? earlier.inner : toolNode) as NodeInside;
  if (typeof node?.run !== "function" || !Array.isArray(node.tools)) {
    throw new TypeError("protect takes LangGraph's ToolNode. For createAgent, use spangateMiddleware.");
  }
  checkTools(target, node.tools.map(describeTool));

  async function run(this: NodeInside, input: unknown, config: RunnableConfig): Promise<unknown> {
    checkTools(target, this.tools.map(describeTool));
    const { messages: given, lg_tool_call: sent } = Array.isArray(input) ? { messages: input } : Object(input);
    const messages = Array.isArray(given) ? given.filter(BaseMessage.isInstance) : [];
    const { configurable } = config;
    return inStep({ target, options, configurable, messages }, async (session) => {
      if (messages.length > 0) catchUp(session, messages);
      else noteUnseenPrompt(session);
      await askPerson(session, sent ? [toCall(sent)] : unansweredCalls(messages), configurable);
      const tools = this.tools.map((tool) => gated(session, tool, messages));
      return node.run.call(Object.create(this, { tools: { value: tools } }), input, config);
    });
  }

  const guarded = Object.assign(Object.create(node), { run });
  guarded.func = run.bind(guarded);
  protections.set(guarded, { settings, inner: node });
  return guarded;
}

function gated(session: Session, tool: Invokable, messages: readonly BaseMessage[]): Invokable {
  return withInvoke(tool, (call: Call, config) => {
    const run = new ToolRun(session, toCall(call), messages);
    return run.perform(() => run.invoke(tool, call, config));
  });
}

/** A Send with only the call doesn't show what the model has read. */
function noteUnseenPrompt({ request }: Session): void {
  request.use((live) => {
    if (live.engine.transcript.length === 0) live.lose(request.span, "its tool node got a call without the messages");
  });
}
