import { keptIn } from "../../../core/src/index.js";
import type { OfferedTool } from "../../../instrumentation/src/index.js";
import { isLangChainTool, toJsonSchema } from "./framework.js";

const described = new WeakMap<object, OfferedTool>();

export function describeTool(tool: object): OfferedTool {
  return keptIn(described, tool, () => {
    const { name, type, invoke, function: declared } = Object(tool);
    if (typeof invoke === "function") return { name, schema: schemaOf(tool) };
    // A bare declaration comes back as a call, which the gate sees.
    if (declared) return { name: declared.name, schema: declared.parameters };
    return { name: String(name ?? type ?? Object.keys(tool)[0]), unstoppable: true };
  });
}

function schemaOf(tool: object): unknown {
  try {
    return isLangChainTool(tool) ? toJsonSchema(tool.schema) : undefined;
  } catch {
    // Not every zod type has a JSON Schema. The guards hold all the same.
    return undefined;
  }
}
