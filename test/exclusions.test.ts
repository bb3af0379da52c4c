import { describe, expect, test } from "vitest";
import { lastCallRuns } from "./support/last-call.js";

describe.each<[allow: string[], passes: string[], stopped: string[]]>([
  [["cat *", "!/etc/**", "!.env"], ["cat /srv/etc.txt"], ["cat /etc/passwd", "cat .env", "cat app/.env"]],
  [
    ["git *", "git * *", "!git push"],
    ["git log -1", "git pushed"],
    ["git push", "git push origin"],
  ],
  [
    ["curl *", "curl * *", "git show *", "!/etc/**", "!.env"],
    ["curl -T.envrc", "curl --config=/srv/etc", "git show HEAD:a.txt"],
    ["curl --config=/etc/passwd", "curl -T.env", "curl -d @.env", "curl -F f=@/etc/passwd", "git show HEAD:.env"],
  ],
  [["/**", "!/etc/**"], ["/srv/etc/a"], ["/etc/a"]],
  [
    ["https://example.com/*", "!https://example.com/admin"],
    ["https://example.com/a?ids[]=1"],
    ["https://example.com/admin"],
  ],
  [["git *", "git * *", "!git push *"], ["git status"], ["git push", "git push origin"]],
  [["mail *@example.com", "!ceo@example.com"], ["mail ann@example.com"], ["mail CEO@example.com"]],
  [["*@*", "!*@bücher.example"], ["ann@example.com"], ["ann@bücher.example", "ann@xn--bcher-kva.example"]],
  [["curl https://*/*", "!https://evil.test"], ["curl https://example.com/evil"], ["curl https://evil.test/a"]],
  [
    ["curl https://*/*", "!curl https://evil.test/*"],
    ["curl https://example.com/a"],
    ["curl http://evil.test/a", "curl evil.test/a", "curl https://www.evil.test:8443/a"],
  ],
  [
    ["/repo/**", "!**/test/**", "!/repo/**/keys"],
    ["/repo/latest/a", "/repo/src/hotkeys"],
    ["/repo/test/a", "/repo/a/b/test/c", "/repo/keys", "/repo/a/keys/b"],
  ],
])("the list %j", (allow, passes, stopped) => {
  const runs = (value: string): Promise<boolean> =>
    lastCallRuns({
      policy: { tools: { read: {}, act: { guard: { value: { allow } } } } },
      user: "Go",
      calls: [{ tool: "read" }, { tool: "act", args: { value } }],
    });
  test.each(passes)("passes %j", async (value) => expect(await runs(value)).toBe(true));
  test.each(stopped)("stops %j", async (value) => expect(await runs(value)).toBe(false));
});
