import * as dialects from "../../packages/transcript/src/dialects/dialects.js";

/** Stands in for the lazy loader, whose `require` can't read TypeScript. The install tests run the real one. */
export const loadDialects = () => dialects;
