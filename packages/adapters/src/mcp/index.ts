export type { ProtectOptions } from "./options.js";
export { protect } from "./protect.js";
