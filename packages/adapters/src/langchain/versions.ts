import { createRequire } from "node:module";
import core from "@langchain/core/package.json" with { type: "json" };
import langgraph from "@langchain/langgraph/package.json" with { type: "json" };
import { type Gate, warnOnce } from "../../../instrumentation/src/index.js";
import { checkVersion } from "../supported-version.js";

/** Refuses versions whose tool node might run a tool without passing the gate. */
export function checkGraphVersions(): void {
  checkVersion("langchain", "@langchain/core", core.version, "1.5.0");
  checkVersion("langchain", "@langchain/langgraph", langgraph.version, "1.7.0");
}

/** The same for `createAgent`, which also needs the `langchain` package. */
export function checkAgentVersions(gate: Gate): void {
  const installed = versionOfLangChain();
  if (installed !== undefined) checkVersion("langchain", "langchain", installed, "1.6.0");
  checkGraphVersions();
  if (installed !== undefined) return;
  warnOnce(
    gate,
    "SPANGATE_UNKNOWN_VERSION",
    "spangate/langchain can't find langchain/package.json, so it can't tell whether it supports that version.",
  );
}

/** It can't be imported like the others, since an app with only LangGraph doesn't have it. */
function versionOfLangChain(): unknown {
  try {
    // A bundler copies the file in here, and lets a `require` inside a `try` fail.
    return require("langchain/package.json").version;
  } catch {
    try {
      return createRequire(import.meta.url)("langchain/package.json").version;
    } catch {
      return undefined;
    }
  }
}
