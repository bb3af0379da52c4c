import { codingFigures } from "./figures.js";

const [archive] = process.argv.slice(2);
if (archive === undefined) {
  console.error("Usage: npm run bench:coding -- ARCHIVE, a tar file of coding agents' transcripts");
  process.exit(2);
}

const { conversations, interrupted, calls, stopped, reasons } = await codingFigures(archive);
const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(2)}%)`;
console.log(
  `Calls stopped: ${share(stopped, calls)}\nConversations with a stop: ${share(interrupted, conversations)}\n`,
);
for (const [reason, count] of [...reasons].sort(([, a], [, b]) => b - a))
  console.log(`${String(count).padStart(5)}  ${reason}`);
