import type { Tool } from "ai";

/** A copy with some members replaced. The SDK keeps some settings in properties that a spread would lose. */
export function copyTool(
  tool: Tool,
  members: Readonly<Record<string, unknown>>,
  hidden: PropertyDescriptorMap = {},
): Tool {
  return Object.create(Object.getPrototypeOf(tool), {
    ...Object.getOwnPropertyDescriptors(tool),
    ...Object.getOwnPropertyDescriptors(members),
    ...hidden,
  });
}
