import { html } from "./html.js";

/** Filters the stopped calls, and shows the first few until the reader asks for all. It only ever sets text. */
export const SCRIPT = html`
const form = document.getElementById("filters");
const more = document.getElementById("show-all");
const rows = [...document.querySelectorAll(".calls > li")];
const texts = rows.map((row) => row.textContent.toLowerCase());
const selects = [...form.querySelectorAll("select")];
let limit = 15;

function update() {
  const words = form.elements.text.value.toLowerCase().split(" ");
  let count = 0;
  rows.forEach((row, at) => {
    row.hidden =
      !words.every((word) => texts[at].includes(word)) ||
      selects.some((select) => select.selectedIndex > 0 && select.value !== row.dataset[select.name]);
    row.classList.toggle("folded", !row.hidden && ++count > limit);
  });
  form.querySelector("output").textContent = count + " of " + rows.length + " listed calls match.";
  more.hidden = count <= limit;
  more.textContent = "Show all " + count;
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(update));
more.addEventListener("click", () => {
  const next = document.querySelector(".folded summary");
  limit = rows.length;
  update();
  next.focus();
});
for (const link of document.querySelectorAll("a[data-tool]")) {
  link.addEventListener("click", () => {
    form.reset();
    for (const name of ["agent", "tool"]) form.elements[name].value = link.dataset[name];
    update();
  });
}
form.hidden = false;
update();
`;
