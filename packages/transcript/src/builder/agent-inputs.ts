import { messagesOf } from "../span-tree/histories.js";
import { byTime, descendants, type SpanNode } from "../span-tree/trace-tree.js";

/** What stands at and under a span. */
interface Below {
  readonly hasOnlyAgents: boolean;
  /** The first model span that is inside no tool. */
  readonly firstModel: SpanNode | undefined;
}

/** Tells which agent spans' inputs count as prompts. It looks at each span once, however deep agents are nested. */
export class AgentInputs {
  readonly #below = new Map<SpanNode, Below>();

  /** Whether an agent's input stands in for a prompt, because no model span under it shows what the user asked. */
  isOnlyPrompt(agent: SpanNode): boolean {
    const { history, ranModel, running } = agent.activity;
    if (!history || (ranModel && !running)) return false;
    if (!this.#below.has(agent)) this.#survey(agent);
    const { hasOnlyAgents, firstModel } = this.#below.get(agent) ?? {};
    // A step of another agent that runs no model or tool, such as an output parser, may be given anyone's text. So its
    // input counts only if it is nothing but one answer's calls and their results.
    if (agent.parent?.activity.kind === "agent" && !running && hasOnlyAgents) {
      const [answer, ...results] = messagesOf(history);
      return answer?.role === "assistant" && answer.calls.length > 0 && results.every(({ role }) => role === "tool");
    }
    // Claude Code's model spans show only what the program added to the user's message.
    const prompt = messagesOf(firstModel?.activity.history);
    return (
      prompt.every(({ role }) => role === "program" || role === "summary") || firstModel?.activity.historyCut === true
    );
  }

  #survey(agent: SpanNode): void {
    const isEntered = ({ activity: { kind } }: SpanNode): boolean => kind !== "tool" && kind !== "model";
    for (const node of descendants([agent], isEntered).reverse()) {
      const { kind } = node.activity;
      const children = isEntered(node) ? node.children.toSorted(byTime).map((child) => this.#below.get(child)) : [];
      this.#below.set(node, {
        hasOnlyAgents: kind === "agent" && children.every((below) => below?.hasOnlyAgents),
        firstModel: kind === "model" ? node : children.find((below) => below?.firstModel)?.firstModel,
      });
    }
  }
}
