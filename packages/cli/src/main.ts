#!/usr/bin/env node
import { hookFlagsIn, launchHook } from "./hook/launch.js";

const args = process.argv.slice(2);
// A coding agent waits for its hook at every tool call, so that command loads nothing of the others.
const hookFlags = hookFlagsIn(args);
if (hookFlags) await launchHook(hookFlags);
else {
  const [{ run }, { watchOutput }] = await Promise.all([import("./program.js"), import("./terminal/output.js")]);
  watchOutput();
  await run(args);
}
