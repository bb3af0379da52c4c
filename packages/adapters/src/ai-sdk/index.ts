export type { GenerateOptions } from "./generate-options.js";
export { protect } from "./protect.js";
