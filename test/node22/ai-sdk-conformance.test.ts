import { conformanceSuite } from "../conformance/suite.js";
import { driver } from "./ai-sdk-driver.js";

conformanceSuite(driver);
