import type * as analysis from "../../packages/analysis/src/index.js";
import type * as spangate from "../../packages/instrumentation/src/index.js";
import { importBuilt } from "../speed/built.js";

export const { createGate, loadPolicy } = await importBuilt<typeof spangate>("instrumentation/src/public.js");
export const { ConversationCollector, readConversations, replay } =
  await importBuilt<typeof analysis>("analysis/src/public.js");
