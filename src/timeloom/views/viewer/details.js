// The panel for the chosen entry: why it has its date, and each source with the words marked.

const CONTEXT = 600, FIRST_SOURCES = 20;

/** A new element. Strings become text and never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(label, action) {
  const made = element("button", "", label);
  made.addEventListener("click", action);
  return made;
}

function noteElements(row) {
  const kind = (note) => (note.startsWith("conflict: ") ? "note conflict" : "note");
  return row.notes.map((note) => element("span", kind(note), note));
}

/** A stretch of a document, with the clause, the event's word and the times marked. */
function marked(source, account, from, to) {
  const times = source.times.filter(([start, end]) => end > from && start < to);
  const edges = [from, to, ...account.event, ...account.clause.flat(), ...times.flat()];
  const cuts = [...new Set(edges)].filter((at) => at >= from && at <= to).sort((a, b) => a - b);
  const quote = element("blockquote", "", from > 0 ? "… " : "");
  let time = 0;
  cuts.slice(1).forEach((end, index) => {
    const start = cuts[index], holds = (span) => span && span[0] <= start && end <= span[1];
    while (times[time]?.[1] <= start) time += 1;
    const kind = holds(account.event) ? "event" : holds(times[time]) ? "time" : "";
    const tag = kind === "event" || account.clause.some(holds) ? "mark" : "span";
    quote.append(element(tag, kind, source.characters.slice(start, end).join("")));
  });
  quote.append(to < source.characters.length ? " …" : "");
  quote.tabIndex = 0;
  requestAnimationFrame(() => { quote.scrollTop = quote.querySelector("mark")?.offsetTop - 60; });
  return quote;
}

function accountElement(account, documents) {
  const source = documents[account.document];
  // Offsets count code points, which a string's own indexes don't.
  const length = (source.characters ??= Array.from(source.text)).length;
  const from = Math.max(account.event[0] - CONTEXT, 0), to = Math.min(account.event[1] + CONTEXT, length);
  const written = source.date ? `Written ${source.date.replace("T", " ")}` : "No date of writing";
  const quote = marked(source, account, from, to);
  const section = element("section", "",
    element("h3", "", account.citation),
    element("p", "soft", written, source.author ? `, by ${source.author}` : ""),
    element("h4", "", `Why this date? (${account.date})`),
    element("ul", "", ...account.why.map((line) => element("li", "", line))),
    quote);
  if (to - from < length) {
    section.append(button("Show the whole document", ({ target }) => {
      const whole = marked(source, account, 0, length);
      quote.replaceWith(whole);
      target.remove();
      whole.focus();
    }));
  }
  return section;
}

function showDetails(panel, row, documents, most = FIRST_SOURCES) {
  if (!row) {
    panel.replaceChildren(element("h2", "soft", "No entry is chosen"));
    return;
  }
  const sections = (accounts) => accounts.map((account) => accountElement(account, documents));
  panel.replaceChildren(
    element("h2", "", row.what), element("p", "", row.date), ...noteElements(row),
    ...sections(row.accounts.slice(0, most)));
  if (row.accounts.length > most) {
    const label = `Show all ${row.accounts.length} sources`;
    panel.append(button(label, () => showDetails(panel, row, documents, Infinity)));
  }
  if (row.against.length) {
    panel.append(element("h2", "conflict", "Sources that give another date"), ...sections(row.against));
  }
  panel.scrollTop = 0;
}
