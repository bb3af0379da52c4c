import { heapMegabytes, recordingGate, runWave, SHAPES } from "../../bench/memory/workloads.js";

/** The megabytes that the heap grows by over four waves, after a first that warms it up. */
async function growth(end: boolean): Promise<number> {
  const gate = recordingGate(end ? undefined : 500);
  const wave = { conversations: 500, calls: 6, end };
  await runWave(gate, wave);
  const before = await heapMegabytes();
  for (let n = 0; n < 4; n++) await runWave(gate, wave);
  const grown = (await heapMegabytes()) - before;
  await gate.flush();
  return grown;
}

/** For each shape, the bytes that its idle conversations hold over the bytes that the gate counts for them. */
async function heldOverCounted(): Promise<Record<string, number>> {
  const gate = recordingGate();
  const ratios: Record<string, number> = {};
  for (const [shape, work] of Object.entries(SHAPES)) {
    await gate.conversation({}, work);
    const before = await heapMegabytes();
    let counted = 0;
    for (let n = 0; n < 15; n++) {
      await gate.conversation({}, async (conversation) => {
        await work(conversation);
        counted += conversation.request.use(({ weight }) => weight);
      });
    }
    ratios[shape] = (((await heapMegabytes()) - before) * 1e6) / counted;
  }
  return ratios;
}

const [, , task] = process.argv;
console.log(JSON.stringify(task === "weights" ? await heldOverCounted() : await growth(task === "end")));
