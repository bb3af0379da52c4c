// biome-ignore lint/style/noRestrictedImports: a decision is synchronous, and `import()` is not
import { createRequire } from "node:module";

/** Each parser is loaded on first use, because most guarded text has no markup. One that can't load throws. */
export const parsers = {
  html: lazy<typeof import("parse5")>("parse5", () => require("parse5")),
  entities: lazy<typeof import("entities/decode")>("entities/decode", () => require("entities/decode")),
  css: lazy<typeof import("@csstools/css-tokenizer")>("@csstools/css-tokenizer", () =>
    require("@csstools/css-tokenizer"),
  ),
  markdown: lazy<typeof import("markdown-it").default>("markdown-it", () => require("markdown-it")),
};

/**
 * A bundler sees the literal `require` in `bundled` and puts the package in its place. Without one, that call fails,
 * since an ES module has no `require`, and Node finds the package by its name.
 */
function lazy<Module>(name: string, bundled: () => Module): () => Module {
  let loaded: Module | undefined;
  const load = (): Module => {
    try {
      return bundled();
    } catch {
      return createRequire(import.meta.url)(name);
    }
  };
  return () => {
    loaded ??= load();
    return loaded;
  };
}
