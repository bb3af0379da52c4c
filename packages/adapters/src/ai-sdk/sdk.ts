// A namespace import loads with any version. A named one would fail with a SyntaxError before the check could explain.
import * as ai from "ai";
// Imported and not read from disk, so that it also works in a bundled app.
import manifest from "ai/package.json" with { type: "json" };
import { checkVersion } from "../supported-version.js";

type Model = Exclude<ai.LanguageModel, string>;

// All that the adapter runs of the AI SDK. Its other files import only types.

/** Another version ignores the hooks that the gate relies on, or names them differently. */
export function checkSdkVersion(): void {
  checkVersion("ai-sdk", "ai", manifest.version, "7.1.0");
}

export function schemaOf(schema: ai.FlexibleSchema): ai.Schema {
  return ai.asSchema(schema);
}

/** The same schema, which also tells `heard` what it makes of each valid value. */
export function watchSchema(schema: ai.Schema, heard: (given: unknown, parsed: unknown) => void): ai.Schema {
  const validate = schema.validate?.bind(schema);
  if (!validate) return schema;
  return ai.jsonSchema(() => schema.jsonSchema, {
    async validate(given) {
      const result = await validate(given);
      if (result.success) heard(given, result.value);
      return result;
    },
  });
}

/** A model that is named by a string is looked up as the SDK would. */
export function wrapModel(model: ai.LanguageModel, middleware: ai.LanguageModelMiddleware): Model {
  return ai.wrapLanguageModel({
    model: typeof model === "string" ? (globalThis.AI_SDK_DEFAULT_PROVIDER ?? ai.gateway).languageModel(model) : model,
    middleware,
  });
}
