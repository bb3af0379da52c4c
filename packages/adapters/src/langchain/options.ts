import {
  type ConversationOptions,
  checkConversationOptions,
  checkOptions,
} from "../../../instrumentation/src/index.js";

/** For the requests that the adapter opens itself, when it has a gate and runs outside `gate.conversation`. */
export type ProtectOptions = Pick<ConversationOptions, "history" | "agent" | "labels">;

export interface MiddlewareOptions extends ProtectOptions {
  /**
   * What becomes of a tool's error that no other middleware handles. `report`, the default, tells the model, as an
   * agent with no tool middleware does. `throw` ends the run, as an agent with any other tool middleware does.
   */
  readonly toolErrors?: "report" | "throw" | undefined;
}

const REQUEST_OPTIONS = { history: ["string"], agent: ["string"], labels: ["object"] };

export function checkProtectOptions(options: ProtectOptions): void {
  checkOptions("protect", options, REQUEST_OPTIONS);
  checkConversationOptions(options);
}

export function checkMiddlewareOptions(options: MiddlewareOptions): void {
  checkOptions("spangateMiddleware", options, { ...REQUEST_OPTIONS, toolErrors: ["string"] });
  const { toolErrors = "report", ...rest } = options;
  checkConversationOptions(rest);
  if (toolErrors !== "report" && toolErrors !== "throw") {
    throw new TypeError(`spangateMiddleware: toolErrors is "${toolErrors}"; choose report or throw.`);
  }
}
