import type { Policy } from "../../../core/src/index.js";
import { toPolicy } from "../../../instrumentation/src/index.js";

export function hookPolicy(file: string | undefined, _root: string): Policy {
  return toPolicy("hook", file ?? { version: 1, extends: ["coding"] });
}
