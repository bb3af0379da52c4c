import * as dialects from "../dialects/dialects.js";

/**
 * What bundlers and the test runner get in place of load-dialects.ts. Its `require` makes esbuild put off loading all
 * that the dialects import, zod included, and an app's other users of zod then fail.
 */
export const loadDialects = (): typeof dialects => dialects;
