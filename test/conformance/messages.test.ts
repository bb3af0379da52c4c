import { describe } from "vitest";
import { messagesDriver, SPELLINGS } from "./messages-driver.js";
import { conformanceSuite } from "./suite.js";

describe.each(Object.entries(SPELLINGS))("a plain loop in the spelling of %s", (_, spelling) => {
  conformanceSuite(messagesDriver(spelling));
});
