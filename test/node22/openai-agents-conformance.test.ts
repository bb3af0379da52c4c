import { conformanceSuite } from "../conformance/suite.js";
import { driver } from "./openai-agents-driver.js";

conformanceSuite(driver);
