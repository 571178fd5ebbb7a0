const table = document.getElementById("sites");
const filter = document.getElementById("filter");
const sites = [...table.tBodies];
const order = new Intl.Collator(undefined, { numeric: true });

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const keyed = sites.map(site => [site.rows[0].cells[heading.cellIndex].textContent.trim(), site]);
    keyed.sort((a, b) => sign * order.compare(a[0], b[0]));
    table.replaceChildren(table.tHead);
    for (const [, site] of keyed) table.append(site);
  });
}

filter.hidden = false;
filter.addEventListener("input", () => {
  const wanted = filter.value.trim().toLowerCase();
  for (const site of sites) site.hidden = !site.textContent.toLowerCase().includes(wanted);
});
