// Tables, their inline plots, and CSV export.

/** Each column is [heading, renderValue, className]. `csv` holds the records to export, by default `items`. */
function renderTable({ title, columns, items, csv = items, name, initialCount = Infinity }) {
  const renderCell = (tag, className, ...content) => createElement(className ? `${tag}.${className}` : tag, ...content);
  const head = columns.map(([heading, , className]) => renderCell("th", className, { scope: "col" }, heading));
  const renderRow = (item) =>
    columns.map(([, renderValue, className], index) =>
      renderCell(index ? "td" : "th", className, index ? {} : { scope: "row" }, renderValue(item)),
    );
  const heading = createElement("h3", title);
  const body = createElement("tbody");
  const moreButton = paginate(body, items, (item) => createElement("tr", renderRow(item)), initialCount);
  return createElement(
    "div.table",
    createElement("div.table-head", heading, renderExportButton(name, csv, heading.textContent)),
    createElement(
      "div.scroll",
      createElement(
        "table",
        { "aria-label": heading.textContent },
        createElement("thead", createElement("tr", head)),
        body,
      ),
    ),
    moreButton,
  );
}

/** Append the first `initialCount` items to `container`. Return a button that appends more, if there are more. */
function paginate(container, items, renderItem, initialCount) {
  const appendItems = (count) => {
    const nodes = items.slice(container.children.length, container.children.length + count).map(renderItem);
    container.append(...nodes);
    return nodes;
  };
  const showMore = ({ target }) => {
    const [firstNode] = appendItems(5 * initialCount);
    firstNode.tabIndex = -1;
    firstNode.focus();
    target.hidden = container.children.length === items.length;
  };
  appendItems(initialCount);
  return (
    items.length > initialCount && createElement("button.action", { type: "button", onclick: showMore }, "Show more")
  );
}

function renderGenderTable(gender, title, name, items, columns) {
  if (!items.length) return createElement("div.table", createElement("h3", title), renderEmptyState("None."));
  return renderTable({ title, name: `${name}-${gender}`, items, columns });
}

function renderExportButton(name, records, title) {
  const downloadCsv = () => {
    const href = URL.createObjectURL(new Blob(["\ufeff", formatCsv(records)], { type: "text/csv" }));
    const stem = [data.domain.slice(0, 80), data.period, name]
      .filter(Boolean)
      .join("-")
      .replace(/[^\p{L}\p{N}_.]+/gu, "-")
      .replace(/^[-.]+|-$/g, "");
    createElement("a", { href, download: `${stem}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return createElement(
    "button.export",
    { type: "button", onclick: downloadCsv, "aria-label": `Download CSV: ${title}` },
    "Download CSV",
  );
}

function formatCsv(records) {
  const names = Object.keys(records[0]);
  const lines = [names, ...records.map((record) => names.map((name) => record[name]))];
  return lines.map((line) => `${line.map(formatCsvCell).join(",")}\r\n`).join("");
}

function formatCsvCell(value) {
  if (Array.isArray(value)) return formatCsvCell(value.join(", "));
  if (typeof value !== "string") return value ?? "";
  // A leading apostrophe prevents a spreadsheet from evaluating the text as a formula.
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

/** Return {share, low, high} from the columns of `row` that start with `prefix`, or undefined if there is no share. */
function pickShare(row, prefix) {
  const [share, low, high] = ["share", "low", "high"].map((name) => row[prefix + name]);
  return share === null ? undefined : { share, low, high };
}

function renderShareCell(row) {
  if (!row) return "–";
  const digits = row.share < 0.0995 && row.high < 0.2 ? 1 : 0;
  const [low, high] = [row.low, row.high].map((end) => (100 * end).toFixed(digits));
  return [formatPercent(row.share), " ", createElement("small", `${low}–${high}%`)];
}

function renderStackedBar(parts, getClassName) {
  const segments = parts.filter((part) => part?.share);
  const renderSegment = (part) => createElement(`span.${getClassName(part)}`, { style: `flex:${100 * part.share}` });
  return createElement("div.stack", { "aria-hidden": true }, segments.map(renderSegment));
}

/** `marks` are shares to draw as reference lines, by class name. */
function renderRangePlot(row, maxShare, marks = {}) {
  const [low, share, high] = [row.low, row.share, row.high].map((value) => (100 * value) / maxShare);
  return createElement(
    `div.range.${row.gender}`,
    { "aria-hidden": true },
    Object.entries(marks).map(
      ([name, value]) =>
        value !== null && createElement(`span.${name}`, { style: `left:${(100 * value) / maxShare}%` }),
    ),
    createElement("span.whisker", { style: `left:${low}%;width:${high - low}%` }),
    createElement("span.dot", { style: `left:${share}%` }),
  );
}
