import { begin, read, received, recordingGate, SETTINGS, type Setting, send } from "./agent.js";
import { recordsAsJson, SHAPES } from "./shapes.js";
import { medians, millisecondsOf, printRow, ratio } from "./timing.js";

const SIZE = 1_000_000;
const RECORDS = recordsAsJson(SIZE);
const LATER_CALLS = 1_000;

/** The times of one result and a guarded call after it, and of parsing the records. */
function resultAndCall(result: unknown, setting: Setting): Promise<number[]> {
  const gate = recordingGate(setting.policy);
  return medians(3, 5, () =>
    gate.conversation({}, async (conversation) => {
      await begin(conversation);
      const copy = received(result);
      const gated = await millisecondsOf(async () => {
        await read(conversation, copy);
        await send(conversation, setting);
        await gate.flush();
      });
      conversation.end();
      return [gated, await millisecondsOf(() => JSON.parse(RECORDS))];
    }),
  );
}

export async function printLargeResults(isChosen: (shape: string) => boolean): Promise<void> {
  console.log("A 1 MB result and a guarded call, against JSON.parse of 1 MB of records");
  printRow("", [...Object.keys(SETTINGS), "JSON.parse"]);
  for (const [name, shape] of Object.entries(SHAPES).filter(([each]) => isChosen(each))) {
    const result = shape(SIZE, 1);
    const cells: string[] = [];
    const parses: number[] = [];
    for (const setting of Object.values(SETTINGS)) {
      const [gated = 0, parse = 0] = await resultAndCall(result, setting);
      cells.push(ratio(gated, parse));
      parses.push(parse);
    }
    printRow(name, [...cells, `${Math.min(...parses).toFixed(1)} ms`]);
  }
}

/** Each call has values that no other has, so nothing that was looked up before answers for it. */
export async function printLaterCalls(): Promise<void> {
  console.log(`${LATER_CALLS} stopped calls with new values after a 1 MB result, against the same after 1 KB`);
  printRow("", ["1 MB", "1 KB", "ratio"]);
  const gate = recordingGate(SETTINGS.weak.policy);
  const callsAfter = (result: unknown): Promise<number> =>
    gate.conversation({}, async (conversation) => {
      await begin(conversation);
      await read(conversation, received(result));
      const time = await millisecondsOf(async () => {
        for (let n = 0; n < LATER_CALLS; n++) {
          const args = {
            to: `eve${n}@evil.test`,
            link: `https://evil.test/${n}`,
            project: `Osprey${n}`,
            order: -1 - n,
          };
          await send(conversation, { ...SETTINGS.weak, args });
        }
      });
      conversation.end();
      return time;
    });
  for (const name of ["prose", "records as JSON", "URLs"] as const) {
    const [large, small] = [SHAPES[name](SIZE, 1), SHAPES[name](1_000, 1)];
    const [late = 0, early = 0] = await medians(1, 3, async () => [await callsAfter(large), await callsAfter(small)]);
    printRow(name, [`${late.toFixed(0)} ms`, `${early.toFixed(0)} ms`, ratio(late, early)]);
  }
}
