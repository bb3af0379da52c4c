import { printLargeResults, printLaterCalls } from "./large-result.js";
import { printResumedTurns } from "./resumed-turn.js";

// Usage: npm run bench:results [-- large|later|resumed [SHAPE...]]

const [table, ...shapes] = process.argv.slice(2);
const isChosen = (shape: string): boolean => shapes.length === 0 || shapes.includes(shape);

const TABLES = { large: printLargeResults, later: printLaterCalls, resumed: printResumedTurns };
for (const [name, print] of Object.entries(TABLES)) {
  if (table !== undefined && table !== name) continue;
  await print(isChosen);
  console.log();
}
