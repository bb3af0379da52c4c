import { plainText } from "../../../core/src/index.js";

/** A value as one line of YAML. Text from traces can't break out of it, or reach a terminal as a control code. */
export function toFlowYaml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toFlowYaml).join(", ")}]`;
  if (value !== null && typeof value === "object") {
    const members = Object.entries(value).map(([key, member]) => `${toFlowYaml(key)}: ${toFlowYaml(member)}`);
    return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
  }
  if (typeof value !== "string") return String(value);
  if (/^[A-Za-z_][\w.-]*$/.test(value) && !/^(?:true|false|null|yes|no|on|off|y|n)$/i.test(value)) return value;
  return plainText(JSON.stringify(value));
}
