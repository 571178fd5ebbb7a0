const table = document.getElementById("sites");
const filter = document.getElementById("filter");
const more = document.getElementById("more");
const order = new Intl.Collator(undefined, { numeric: true });
let sites = [...table.tBodies];
// A browser takes seconds to lay out thousands of rows, so the rest wait to be asked for.
let limit = 500;

function show() {
  const wanted = filter.value.trim().toLowerCase();
  let matches = 0;
  for (const site of sites) {
    const match = !wanted || site.textContent.toLowerCase().includes(wanted);
    site.hidden = !match || ++matches > limit;
  }
  more.hidden = matches <= limit;
  more.textContent = `Show all ${matches.toLocaleString("en")}`;
}

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const keyed = sites.map(site => [site.rows[0].cells[heading.cellIndex].textContent.trim(), site]);
    sites = keyed.sort((a, b) => sign * order.compare(a[0], b[0])).map(([, site]) => site);
    table.replaceChildren(table.tHead);
    show();
    for (const site of sites) table.append(site);
  });
}

filter.hidden = false;
filter.addEventListener("input", show);
more.addEventListener("click", () => { limit = Infinity; show(); });
show();
table.classList.add("ready");
