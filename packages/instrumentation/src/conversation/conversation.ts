import { compilePlan, type Plan, type PlanInput, readContent, type TrustedInput } from "../../../core/src/index.js";
import { splitMessage } from "../../../transcript/src/index.js";
import { checkAnswer } from "../answer/check-answer.js";
import { attachmentInput } from "../history/sources.js";
import { currentScope, type Request } from "../request/request.js";
import { currentRequest } from "../request/scope.js";
import { openSubAgent } from "../request/sub-agent.js";
import { type GatedTool, wrapTool } from "../request/wrap-tool.js";
import type { ConversationOptions } from "../settings/options.js";
import { checkConversationOptions, checkOptions } from "../settings/settings.js";
import { sealSnapshot } from "../state/snapshot.js";
import { type CheckedCall, check, closeUnreported, type RequestedCall } from "./check.js";
import { showMessages } from "./messages.js";
import { ReplanHandle, setFirstPlan } from "./planning.js";

/** Tells the gate what the model sees and does during one request. `gate.conversation` makes it. */
export class Conversation {
  readonly id: string;
  /** Why earlier turns count as a source, if this request couldn't account for them. */
  readonly lost: string | undefined;
  /** @internal */
  readonly request: Request;

  /** @internal */
  constructor(request: Request) {
    this.request = request;
    this.id = request.id;
    this.lost = request.lost;
  }

  system(content: unknown): void {
    this.#message("system", content);
  }

  /** A file or an image among its parts is a source. */
  user(content: unknown): void {
    this.#message("user", content);
  }

  /** Content that no attacker can write, such as the signed-in user's orders. Its origin is `input:NAME`. */
  trusted(content: unknown, { name }: { readonly name?: string } = {}): void {
    this.request.input({ role: "content", name, trust: "trusted", content: readContent(content) });
  }

  /** Content that an attacker may have written. It gives no `user` or `system` origin inside a message either. */
  untrusted(content: unknown, { name }: { readonly name?: string } = {}): void {
    this.request.input({ role: "content", name, trust: "untrusted", content: readContent(content) });
  }

  /**
   * Private data that the model is shown, such as the signed-in user's profile: one record, or a list of them. It is no
   * source and gives no origin, so hand it to `untrusted` or `trusted` as well if it is either.
   *
   * ```ts
   * conversation.private(tickets, { name: "tickets", readers: ["requester.email"] });
   * ```
   *
   * @param options `readers` are the paths in a record whose values may be sent that record.
   */
  private(
    content: unknown,
    options: { readonly name?: string; readonly readers?: string | readonly string[] } = {},
  ): void {
    checkOptions("private", options, { name: ["string"], readers: ["string", "object"] });
    const readers = [options.readers ?? []].flat();
    if (!readers.every((path) => typeof path === "string"))
      throw new TypeError("private: readers must be a dotted path, or a list of them.");
    this.request.input({
      role: "content",
      name: options.name,
      trust: "trusted",
      content: readContent(content),
      private: { readers },
    });
  }

  /**
   * Records that the model answered. Optional: without it, a turn is implied before each call. `calls` names the tools
   * that it asked for, which keeps them in this turn even if you run them one by one.
   */
  modelTurn(options: { readonly model?: string; readonly calls?: readonly string[] } = {}): void {
    closeUnreported(this.request);
    this.request.use((state) => state.modelTurn(this.request, options));
  }

  /**
   * Tells the gate the conversation's messages, as OpenAI's or Anthropic's API takes them. Pass the whole list each time;
   * it is safe to repeat. If it ends with the model's answer, this returns the calls that you have yet to `check`.
   *
   * ```ts
   * messages.push(completion.choices[0].message);
   * for (const requested of conversation.messages(messages)) { ... }
   * ```
   *
   * @param options `system` is a system prompt that the API takes beside the list.
   * @throws if the list holds no message that the gate knows, if two calls of one tool share an id, or inside a tool.
   */
  messages(messages: readonly unknown[], options: { readonly system?: unknown } = {}): RequestedCall[] {
    checkOptions("messages", options, { system: ["string", "object"] });
    return showMessages(this.request.innermost(), messages, options.system);
  }

  /**
   * Says whether a call may run, after asking the approver about an `ask`. It doesn't reject for a stop. Show the model's
   * answer first, with `messages` or `modelTurn({ calls })`: otherwise what the model had read counts as a source.
   *
   * ```ts
   * const call = await conversation.check(requested);
   * const content = call.runs ? await call.run(() => runTool(requested)) : call.messageForModel;
   * ```
   */
  check(call: RequestedCall): Promise<CheckedCall> {
    return check(this.request.innermost(), call);
  }

  /**
   * The model's answer without the links that fail the policy's `answer.links`. It is unchanged until the conversation
   * is exposed, and in observe mode. If the gate fails, every word that may be part of a link is removed.
   *
   * ```ts
   * response.send(conversation.checkAnswer(completion.choices[0].message.content));
   * ```
   */
  checkAnswer(text: string): string {
    if (typeof text !== "string") throw new TypeError("checkAnswer takes the answer's text, as a string.");
    return checkAnswer(this.request.innermost(), [text]).join("");
  }

  /**
   * Puts the gate in front of a tool, whose first parameter is the call's arguments.
   *
   * ```ts
   * const sendEmail = conversation.tool("send_email", send);
   * await sendEmail({ to, body }); // rejects with a BlockedError if stopped, and send never runs
   * ```
   */
  tool<Parameters extends unknown[], Result>(
    name: string,
    tool: (...parameters: Parameters) => Result,
  ): GatedTool<Parameters, Result> {
    return wrapTool(name, tool, (options, run) => this.request.innermost().execute(options, run));
  }

  /**
   * Runs another agent that inherits this one's sources and origins, and passes back what it reads. A conversation
   * started inside a wrapped tool is a sub-agent without this.
   */
  subAgent<Result>(
    options: Pick<ConversationOptions, "agent" | "labels">,
    work: (conversation: Conversation) => Result,
  ): Promise<Awaited<Result>> {
    checkConversationOptions(options);
    // Inside a running sub-agent, the new one is its child: this conversation may not yet show what that has read.
    const innermost = this.request.innermost();
    const request = innermost === currentRequest(innermost.gate) ? innermost : this.request;
    const scope = currentScope();
    const parent = scope?.request === request ? scope : { request };
    return converse(openSubAgent(request.gate, parent, options), work);
  }

  /** The plan in force. */
  get plan(): Plan | undefined {
    return this.request.use(({ engine }) => engine.progress.plan);
  }

  /**
   * Holds the conversation to a plan, and returns the only way to replace it. Keep that away from tools and the model.
   *
   * ```ts
   * const handle = conversation.setPlan(await planner(conversation.trustedInputs()));
   * ```
   *
   * @throws PlanError once the conversation is exposed or has a plan, and inside a tool.
   */
  setPlan(plan: Plan | PlanInput | string): ReplanHandle {
    return setFirstPlan(this.request, compilePlan(plan));
  }

  /** The handle that `setPlan` returned in an earlier request, from its `token`. @throws PlanError */
  replanHandle(token: string): ReplanHandle {
    return new ReplanHandle(this.request, token);
  }

  /** What a planner may see: the trusted messages and inputs, without the untrusted content that they quote. */
  trustedInputs(): TrustedInput[] {
    return this.request.use(({ engine }) => engine.trustedInputs());
  }

  /** The conversation's state as sealed text, for `resume` in any process that has the same `snapshotSecret`. */
  snapshot(): string {
    const [secret] = this.request.gate.settings.snapshotSecrets;
    if (secret === undefined)
      throw new Error("snapshot() needs a secret to seal it: pass snapshotSecret to createGate.");
    return this.request.use((state) => {
      if (state.parent) throw new Error("A sub-agent has no snapshot of its own: take its parent's.");
      state.countUnaccounted(this.request);
      return sealSnapshot(state.snapshot(), secret);
    });
  }

  /** Frees the conversation's memory when this request ends. If its id comes back, its turns count as a source. */
  end(): void {
    this.request.use((state) => {
      state.ended = true;
    });
  }

  #message(role: "system" | "user", message: unknown): void {
    const { content, attachments } = splitMessage(message);
    this.request.input({ role, content });
    for (const kind of attachments) this.request.input(attachmentInput(kind));
  }
}

/** Runs `work` in the request and closes it. */
export async function converse<Result>(
  request: Request,
  work: (conversation: Conversation) => Result,
): Promise<Awaited<Result>> {
  try {
    const result = await request.enter(() => work(new Conversation(request)));
    request.close();
    return result;
  } catch (error) {
    request.close({ error });
    throw error;
  }
}
