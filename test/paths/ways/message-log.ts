import { lines } from "../../support/logs.js";
import { withoutDocuments, withoutErrors, withoutSystem } from "../chat.js";
import type { Log } from "../logs.js";
import type { Way } from "../way.js";
import { replayFile } from "./stored.js";

/** The messages that an agent with no gate logged. */
export function messageLog({ name, records, marksErrors, omitsSystem }: Log): Way {
  return {
    name: `a log of ${name}`,
    enforces: false,
    fit(chat) {
      const logged = withoutDocuments(chat);
      const shown = omitsSystem ? withoutSystem(logged) : logged;
      return marksErrors ? shown : withoutErrors(shown);
    },
    judge: (chat) => replayFile(chat, lines(records(chat))),
  };
}
