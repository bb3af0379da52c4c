import { isObject, type Json } from "../../../core/src/index.js";
import { type Fields, fieldsOf, hasOnly } from "../messages/attribute-values.js";
import { readArguments } from "../messages/tool-arguments.js";

/** The tool's own arguments, where instrumentation recorded a Python wrapper's `{ args, kwargs }` instead. */
export function fromPythonCall(value: Json | undefined): Json | undefined {
  const fields = fieldsOf(readArguments(value).content);
  const { args = [], kwargs } = fields;
  if ("tool_string" in fields && hasOnly(fields, ["tool_string", "tool", "calling"]))
    return fromCrewAi(fields) ?? value;
  // smolagents adds a setting of its own.
  const isCall = "args" in fields || hasOnly(fields, ["kwargs", "sanitize_inputs_outputs"]);
  if (!isCall || !Array.isArray(args) || !isObject(kwargs)) return value;
  if (args.length === 0) return kwargs;
  return args.length === 1 && Object.keys(kwargs).length === 0 ? args[0] : { ...kwargs, args };
}

/** `calling` is an object, or that object as Python prints it: `tool_name='find' arguments={'q': 'x'}`. */
function fromCrewAi({ calling }: Fields): Json | undefined {
  const given = fieldsOf(calling).arguments;
  if (typeof calling !== "string" || given !== undefined) return given === null ? {} : given;
  const printed = / arguments=(\{.*|None)$/s.exec(calling)?.[1];
  return printed === "None" ? {} : printed;
}
