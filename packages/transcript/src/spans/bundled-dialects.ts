import * as dialects from "../dialects/dialects.js";

/**
 * What bundlers and the test runner get in place of load-dialects.ts. That file's `require` makes esbuild put off
 * loading all that the dialects import, zod included, which breaks an app's other users of zod.
 */
export const loadDialects = (): typeof dialects => dialects;
