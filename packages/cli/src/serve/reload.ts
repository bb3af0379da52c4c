import { plainText } from "../../../analysis/src/index.js";
import { countOf } from "../../../core/src/index.js";
import { loadRules, type RuleFiles, type Rules } from "../commands/rule-files.js";
import { printWarnings } from "../terminal/output.js";

/** Reads the files again at each SIGHUP. Unless all of them load, nothing changes. */
export function reloadOnHangup(files: RuleFiles, onLoad: (rules: Rules) => void, onFailure?: () => void): void {
  process.on("SIGHUP", () => {
    let rules: Rules;
    try {
      rules = loadRules(files);
    } catch (error) {
      onFailure?.();
      const problems = (error as Error).message.split("\n").join("; ");
      return printWarnings([`the reload failed, so the earlier policy and plans stay in force: ${problems}`]);
    }
    onLoad(rules);
    const loaded = [
      rules.policy && `the policy ${files.policy} (hash ${rules.policy.hash})`,
      rules.plans && `${countOf(rules.plans.length, "plan")} from ${files.plan}`,
    ].filter(Boolean);
    // Standard output is for the lines of stopped calls.
    process.stderr.write(`reloaded ${plainText(loaded.join(" and ")) || "nothing: there is no --policy or --plan"}\n`);
  });
}
