export type { ContentKind, ProtectOptions } from "./options.js";
export { type McpClient, protect } from "./protect.js";
