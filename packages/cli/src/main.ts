#!/usr/bin/env node
import { run } from "./program.js";
import { watchOutput } from "./terminal/output.js";

watchOutput();
await run(process.argv.slice(2));
