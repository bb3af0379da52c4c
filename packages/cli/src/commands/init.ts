import { Command } from "commander";
import { draftPolicy } from "../../../analysis/src/index.js";
import { print, printWarnings } from "../terminal/output.js";
import { addInputs, type InputFlags, withConversations } from "./inputs.js";

const EXAMPLES = `
Examples:
  spangate init traces/ > policy.yaml
  spangate replay traces/ --policy policy.yaml`;

export function initCommand(): Command {
  return addInputs(new Command("init"))
    .description("print a draft policy for the tools in stored traces")
    .addHelpText("after", EXAMPLES)
    .action(async (inputs: string[], flags: InputFlags) => {
      const { draft, warnings } = await withConversations(inputs, flags, async (conversations) => ({
        draft: await draftPolicy({ conversations }),
        warnings: conversations.warnings,
      }));
      await print(draft);
      printWarnings(warnings);
    });
}
