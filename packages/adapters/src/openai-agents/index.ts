export type { AnyAgent } from "./agents.js";
export { protect } from "./protect.js";
