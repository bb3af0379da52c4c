import { joinTraces } from "../../../transcript/src/index.js";
import { type Assembled, assemble, judgeStray, strayOf } from "../foreign-spans/assemble.js";
import { Remarks } from "../foreign-spans/remarks.js";
import { unpackParts } from "./packed-part.js";
import { byKey, type Deliver, emit, emitRemarks, type Sink } from "./records.js";

/** Makes conversations of each group's parts. A stray span is judged later, with the other strays of its service. */
export function assembleGroups(lines: Iterable<string>, sink: Sink, deliver: Deliver): void {
  const remarks = new Remarks();
  for (const [, records] of byKey<"group">(lines)) {
    const orders = unpackParts(records);
    for (const [id, group] of joinTraces([...orders.keys()], (remark) => remarks.add(remark))) {
      const order = (group[0] && orders.get(group[0])) ?? "";
      const value = assemble(id, group);
      const stray = strayOf(group);
      if (stray) {
        const key = JSON.stringify([stray.service]);
        emit(sink, "stray", { key, order: "", value: stray.kind });
        if (value) emit(sink, "stray", { key, order, value });
      } else if (value) finish(value, order, deliver, remarks);
    }
  }
  emitRemarks(sink, remarks);
}

export function judgeStrays(lines: Iterable<string>, sink: Sink, deliver: Deliver): void {
  const remarks = new Remarks();
  for (const [key, records] of byKey<"stray">(lines)) {
    const [service] = JSON.parse(key) as [string | null];
    const kinds = new Set<string>();
    for (const { order, value } of records) {
      if (typeof value === "string") kinds.add(value);
      else finish(judgeStray(value, kinds, service ?? undefined), order, deliver, remarks);
    }
  }
  emitRemarks(sink, remarks);
}

function finish({ conversation, remarks: its }: Assembled, order: string, deliver: Deliver, remarks: Remarks): void {
  if (conversation) deliver(conversation, { key: `2${order}`, order: "" });
  for (const remark of its) remarks.add(remark, order);
}
