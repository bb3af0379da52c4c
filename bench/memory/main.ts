import { heapMegabytes, recordingGate, runWave, SHAPES } from "./workloads.js";

// The live heap after each of five waves of conversations, and what idle conversations hold at the limit.

for (const end of [true, false]) {
  const gate = recordingGate();
  const heap = [await heapMegabytes()];
  for (let wave = 0; wave < 5; wave++) {
    await runWave(gate, { conversations: 10_000, calls: 20, end });
    heap.push(await heapMegabytes());
  }
  console.log(`10,000 at once, 1,000,000 calls, ${end ? "with" : "without"} end(): ${heap.join(", ")} MB`);
  await gate.flush();
}

for (const [shape, work] of Object.entries(SHAPES)) {
  const gate = recordingGate();
  for (let n = 0; n < 1_000; n++) await gate.conversation({ id: `c${n}` }, work);
  const held = await heapMegabytes();
  const evicted = await gate.conversation({ id: "c0" }, ({ lost }) => lost !== undefined);
  console.log(`idle, mostly ${shape}: ${held} MB of heap${evicted ? "" : ", and the limit wasn't reached"}`);
}
