// Loaded into a measured process, which then says on descriptor 3 what it used.
import { writeSync } from "node:fs";

process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));
