import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

const STYLE = `
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 0 auto; padding: 0 1rem 80vh; }
h2 { margin-top: 2.5rem; overflow-wrap: anywhere; }
:target { border-left: 0.3rem solid #d97706; padding-left: 0.5rem; }
pre, code { background: #8882; }
pre { padding: 0.75rem; white-space: pre-wrap; overflow-wrap: anywhere; }
pre code { background: none; }
table { display: block; overflow-x: auto; border-collapse: collapse; }
th, td { border: 1px solid #8886; padding: 0.3rem 0.6rem; text-align: left; vertical-align: top; }
`;

/** docs/runbook.md as a page that stands alone, with the anchors that GitHub and GitLab give its headings. */
export function runbookPage(): string {
  const markdown = new MarkdownIt();
  const { rules } = markdown.renderer;
  rules.heading_open = (tokens, index) => {
    const anchor = (tokens[index + 1]?.content ?? "")
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
    return `<${tokens[index]?.tag} id="${anchor}">`;
  };

  // The other docs aren't served with this page, so a link to one becomes the name of its file.
  let closing = "";
  rules.link_open = (tokens, index) => {
    const target = markdown.utils.escapeHtml(String(tokens[index]?.attrGet("href")));
    const staysLink = /^(#|https?:)/.test(target);
    closing = staysLink ? "</a>" : ` (<code>docs/${target}</code>)`;
    return staysLink ? `<a href="${target}">` : "";
  };
  rules.link_close = () => closing;

  const body = markdown.render(readFileSync(new URL("../../docs/runbook.md", import.meta.url), "utf8"));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spangate runbook</title>
<style>${STYLE}</style>
${body}</html>
`;
}
