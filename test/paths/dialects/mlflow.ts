import { openAiChat, resultText } from "../messages.js";
import { type Dialect, json } from "./dialect.js";

/** MLflow Tracing, which writes every attribute as JSON text. */
export const mlflow: Dialect = {
  name: "MLflow",
  tool: (call) => ({
    name: call.tool,
    attributes: { "mlflow.spanType": json("TOOL"), tool_call_id: json(call.id) },
    input: { "mlflow.spanInputs": json(call.args) },
    output: call.error ? {} : { "mlflow.spanOutputs": json(call.result ?? resultText(call)) },
  }),
  model: (prompt, answer) => ({
    name: "Completions",
    attributes: { "mlflow.spanType": json("CHAT_MODEL") },
    input: { "mlflow.spanInputs": json({ model: "scripted", messages: prompt.map(openAiChat) }) },
    output: { "mlflow.spanOutputs": json({ choices: [{ message: openAiChat(answer) }] }) },
  }),
};
