// biome-ignore lint/style/noRestrictedImports: a decision is synchronous, and `import()` is not
import { createRequire } from "node:module";
import { lazy } from "./lazy.js";

/**
 * Each parser is loaded on first use, because most guarded text has no markup and most agents no shell. One that can't
 * load throws.
 */
export const parsers = {
  html: parser<typeof import("parse5")>("parse5", () => require("parse5")),
  entities: parser<typeof import("entities/decode")>("entities/decode", () => require("entities/decode")),
  css: parser<typeof import("@csstools/css-tokenizer")>("@csstools/css-tokenizer", () =>
    require("@csstools/css-tokenizer"),
  ),
  markdown: parser<typeof import("markdown-it").default>("markdown-it", () => require("markdown-it")),
  shell: parser<typeof import("unbash")>("unbash", () => require("unbash")),
};

function parser<Module>(name: string, bundled: () => Module): () => Module {
  return lazy(bundled, () => createRequire(import.meta.url)(name));
}
