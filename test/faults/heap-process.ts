import { heapMegabytes, recordingGate, runWave, SHAPES } from "../../bench/memory/workloads.js";

type Work = (typeof SHAPES)[string];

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
async function heldOverCounted(host: (work: Work) => Work): Promise<Record<string, number>> {
  const gate = recordingGate();
  const ratios: Record<string, number> = {};
  for (const [shape, shaped] of Object.entries(SHAPES)) {
    const work = host(shaped);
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

/** The megabytes held after 1,000 jobs, each of which starts the next from its own async context. */
async function heldByChain(): Promise<number> {
  const gate = recordingGate();
  const before = await heapMegabytes();
  return new Promise((resolve) => {
    const job = (left: number) =>
      gate.conversation({}, async (conversation) => {
        conversation.end();
        await conversation.tool("read", () => Buffer.alloc(50_000, "word ").toString())();
        if (left > 0) setImmediate(job, left - 1);
        else resolve((await heapMegabytes()) - before);
      });
    job(1_000);
  });
}

const [, , task = ""] = process.argv;
const TASKS: Record<string, () => Promise<unknown>> = {
  end: () => growth(true),
  evict: () => growth(false),
  weights: () => heldOverCounted((work) => work),
  delegated: () => heldOverCounted((work) => (parent) => parent.tool("find", () => parent.subAgent({}, work))()),
  chain: heldByChain,
};
console.log(JSON.stringify(await TASKS[task]?.()));
