// The baseline: reads the lines and parses each.
import { createReadStream } from "node:fs";

let pending = "";
for await (const text of createReadStream(process.argv[2], { encoding: "utf8", highWaterMark: 256 * 1024 })) {
  const lines = (pending + text).split("\n");
  pending = lines.pop();
  for (const line of lines) JSON.parse(line);
}
