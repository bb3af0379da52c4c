import { describe, expect, it } from "vitest";
import { html } from "./html.js";

describe("html", () => {
  it("escapes text, in attributes too, and nested markup only once", () => {
    const text = `<a b="c" d='e'>&`;
    const escaped = "&lt;a b=&quot;c&quot; d=&#39;e&#39;&gt;&amp;";
    expect(String(html`<p title="${text}">${[html`<i>${text}</i>`, [text]]}</p>`)).toBe(
      `<p title="${escaped}"><i>${escaped}</i>${escaped}</p>`,
    );
  });

  it("keeps a zero and leaves out what is absent", () => {
    expect(String(html`${0}${false}${null}${undefined}`)).toBe("0");
  });

  it("spells out controls, direction overrides and broken surrogates", () => {
    expect(String(html`${"a\u202eb\u001b\u0000\ud800 😀 שלום"}`)).toBe("a\\u202eb\\u001b\\u0000\\ud800 😀 שלום");
  });
});
