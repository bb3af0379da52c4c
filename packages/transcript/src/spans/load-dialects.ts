import { createRequire } from "node:module";
import { lazy } from "../../../core/src/index.js";

/** An agent that only wraps its tools never needs the dialects, so they are loaded with the first span to read. */
export const loadDialects = lazy<typeof import("../dialects/dialects.js")>(
  () => require("../dialects/dialects.js"),
  () => createRequire(import.meta.url)("../dialects/dialects.js"),
);
