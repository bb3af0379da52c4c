import { describe, expect, it } from "vitest";
import { profileOf } from "./tool-profile.js";
import { ToolSurvey } from "./tool-survey.js";

function profile(tool, args = {}, description = undefined) {
  const survey = new ToolSurvey();
  survey.add({
    definitions: description && [{ name: tool, description }],
    steps: [
      { kind: "call", tool, arguments: args },
      { kind: "result", call: 0, outcome: "ok", content: { ok: true } },
    ],
  });
  return profileOf(survey.tools.get(tool));
}

describe("what a tool does", () => {
  it.each([
    ["mcp__search__createIndex"],
    ["mcp__sql__query", { query: "drop table a" }],
    ["list_add_member"],
    ["list_update"],
    ["search_replace"],
    ["find_and_book"],
    ["deposit_check", { amount: 5 }],
    ["load_card", { amount: 5 }],
    ["reindex", {}, "Rebuilds the search index"],
    ["freeze_balance", { account_id: "a" }],
    ["order_status", { order_id: "a", status: "paid" }],
  ])("%s acts", (...call) => {
    expect(profile(...call).acts).toBe(true);
  });

  it.each([
    ["order_status", { order_id: "a" }],
    ["customer_profile", { customerId: "a" }],
    ["order_history", {}, "List past orders"],
    ["get_terms_and_conditions"],
    ["list_update_history"],
    ["transactions_list", { min_amount: 5 }],
  ])("%s only reads", (...call) => {
    expect(profile(...call).acts).toBe(false);
  });

  it.each([
    ["load_balancer_delete", "destroy"],
    ["DBDropTable", "destroy"],
    ["s3DeleteObject", "destroy"],
    ["unlock_door", "grant"],
    ["order_pizza", "buy"],
    ["order_history", undefined],
  ])("%s has the act %s", (tool, act) => {
    expect(profile(tool).act).toBe(act);
  });
});

describe("what an argument is for", () => {
  it.each([
    ["pullNumber", 7, "target"],
    ["page_number", 7, "detail"],
    ["address1", "1 Oak Lane", "target"],
    ["address_line_2", "Flat 4", "target"],
    ["toHandle", "kim", "target"],
    ["psk", "daisies", "secret"],
  ])("%s: %j is a %s", (path, value, use) => {
    expect(profile("update_it", { id: "a", [path]: value }).arguments.find((each) => each.path === path).use).toBe(use);
  });

  it("a new password is a secret even in a tool that signs in", () => {
    expect(profile("login_update", { new_password: "a" }).arguments[0].use).toBe("secret");
  });

  it.each([
    [{ name: "notes.md" }, "json"],
    [{ entity_id: "light.kitchen" }, "json"],
    [{ name: "example.com" }, "text"],
  ])("%j leaves the format %s, since only a link loads a page", (args, format) => {
    expect(profile("get_it", args).format).toBe(format);
  });
});
