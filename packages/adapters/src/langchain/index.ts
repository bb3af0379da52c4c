export { spangateMiddleware } from "./middleware.js";
export type { MiddlewareOptions, ProtectOptions } from "./options.js";
export { protect } from "./protect.js";
export type { ApprovalAnswer, ApprovalInterrupt } from "./questions.js";
