// The table and its filters. It holds a page of rows at a time, and all of them for printing.

const PAGE = 200, MOST_CITED = 4;
const $ = (selector) => document.querySelector(selector);
const { rows, documents, isRelative } = JSON.parse($("#data").textContent);
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const counted = (number) => number.toLocaleString("en");
let shown = [], chosen = 0, page = 0;

for (const row of rows) {
  row.extent = extent(row);
  row.cited = [...new Set(row.accounts.map((account) => account.citation))];
  row.words = folded([row.date, row.what, ...row.notes, ...row.cited].join(" "));
}

const axis = new Axis($("canvas"), (row) => choose(shown.indexOf(row), true), (drawn, visible) => {
  const crowded = `${counted(drawn)} of ${counted(visible)} fit: zoom in for more`;
  $("#crowded").textContent = drawn < visible ? crowded : "";
}, isRelative ? getDayTicks : ticks);
for (const input of [$("#from"), $("#until")]) input.parentElement.hidden = isRelative;

function filter() {
  const words = folded($("#search").value).split(/\s+/).filter(Boolean);
  const status = $("#status").value, show = $("#show").value;
  const from = $("#from").valueAsNumber / 1000, until = $("#until").valueAsNumber / 1000 + DAY;
  const inRange = ({ extent }) => extent && !(extent[1] <= from) && !(extent[0] >= until);
  const matching = rows.filter((row) =>
    words.every((word) => row.words.includes(word)) && (!status || row.status === status) &&
    ((isNaN(from) && isNaN(until)) || inRange(row)));
  const before = shown[chosen];
  shown = matching.filter((row) => ({ key: row.key, main: row.main, all: true, conflicts: row.against.length })[show]);
  $("#more").hidden = show !== "main" || shown.length === matching.length;
  $("#more").textContent = `Show ${counted(matching.length - shown.length)} more, of less importance`;
  axis.show(shown);
  page = -1;
  choose(shown.indexOf(before), false);
}

function rowElement(row, index, mostCited) {
  const more = row.cited.length - mostCited;
  const cited = [...row.cited.slice(0, mostCited), ...(more > 0 ? [`and ${more} more`] : [])];
  const made = element("tr", "",
    element("td", isExact(row) && !row.inferred ? "" : "uncertain", row.date),
    element("td", "", row.what, ...noteElements(row)),
    element("td", "", ...cited.map((citation) => element("div", "", citation))));
  made.dataset.index = index;
  made.tabIndex = -1;
  return made;
}

function fill(first, last, mostCited) {
  const body = document.createDocumentFragment();
  shown.slice(first, last).forEach((row, n) => body.append(rowElement(row, first + n, mostCited)));
  $("tbody").replaceChildren(body);
  const part = last - first < shown.length ? `${counted(first + 1)}–${counted(last)} of ` : "";
  const all = shown.length < rows.length ? ` of ${counted(rows.length)}` : "";
  $("#count").textContent = shown.length ? `Showing ${part}${counted(shown.length)}${part ? "" : all}` : "Nothing matches";
  $("#previous").disabled = first === 0;
  $("#next").disabled = last === shown.length;
  $("#previous").hidden = $("#next").hidden = shown.length <= PAGE;
}

function choose(index, focus) {
  chosen = Math.max(Math.min(index, shown.length - 1), 0);
  if (page !== Math.floor(chosen / PAGE)) {
    page = Math.floor(chosen / PAGE);
    fill(page * PAGE, Math.min((page + 1) * PAGE, shown.length), MOST_CITED);
  }
  // Only the chosen row is a stop for the Tab key.
  const old = $("tr[aria-current]"), current = $(`tr[data-index="${chosen}"]`);
  old?.removeAttribute("aria-current");
  old?.setAttribute("tabindex", -1);
  current?.setAttribute("aria-current", "true");
  current?.setAttribute("tabindex", 0);
  current?.scrollIntoView({ block: "nearest" });
  if (focus) current?.focus();
  axis.choose(shown[chosen]);
  showDetails($("#details"), shown[chosen], documents);
}

$("#filters").addEventListener("input", filter);
$("#filters").addEventListener("submit", (event) => event.preventDefault());
$("#search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  choose(chosen, true);
});
$("tbody").addEventListener("click", ({ target }) => {
  const row = target.closest("tr");
  if (row) choose(Number(row.dataset.index), true);
});
$("tbody").addEventListener("keydown", (event) => {
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity };
  if (event.key === "Enter") $("#details").focus();
  if (!(event.key in steps)) return;
  event.preventDefault();
  choose(chosen + steps[event.key], true);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && $("#details").contains(event.target)) choose(chosen, true);
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  $("#search").focus();
});
for (const [id, action] of Object.entries({
  previous: () => choose((page - 1) * PAGE, true),
  next: () => choose((page + 1) * PAGE, true),
  more: () => { $("#show").value = "all"; filter(); choose(chosen, true); },
  "zoom-in": () => axis.zoom(0.5),
  "zoom-out": () => axis.zoom(2),
  "zoom-all": () => axis.fit(),
})) $(`#${id}`).addEventListener("click", action);
addEventListener("beforeprint", () => fill(0, shown.length, Infinity));
addEventListener("afterprint", () => { page = -1; choose(chosen, false); });

filter();
