export { protect } from "./protect.js";
export type { CallOptions } from "./settings.js";
