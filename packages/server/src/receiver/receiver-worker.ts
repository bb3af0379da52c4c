// The script of the receiver's threads.
import { offerTasks } from "../../../traces/src/index.js";
import { decodeExport } from "./decode-export.js";
import { judgeTask } from "./judge-task.js";

const TASKS = { decode: decodeExport, judge: judgeTask };

export type ReceiverTasks = typeof TASKS;

offerTasks(TASKS);
