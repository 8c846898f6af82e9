// Every share of the scorecard in its two periods.
const formatChange = (change) => `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}`;

function renderChangeSection() {
  if (!data.periodLabels) return undefined;
  const rows = getRows("scorecard").filter((row) => row.previous_total || row.current_total);
  if (!rows.length) return undefined;
  const items = Object.keys(MEASURE_LABELS).flatMap((measure) => rows.filter((row) => row.measure === measure));
  const renderChange = (row) =>
    row.change === null
      ? "–"
      : [
          formatChange(row.change),
          " ",
          createElement("small", `${formatChange(row.change_low)} to ${formatChange(row.change_high)}`),
        ];
  const renderDirection = (row) =>
    row.change !== null &&
    (row.change_low > 0 ? createElement("b", "Up") : row.change_high < 0 ? createElement("b", "Down") : "Not clear");
  const columns = [
    ["Women’s share of…", (row) => MEASURE_LABELS[row.measure]],
    ...Object.entries(data.periodLabels).map(([name, label]) => [
      [label, " ", createElement("small", formatCount(items[0][`${name}_page_count`], "page"))],
      (row) => renderShareCell(pickShare(row, `${name}_`)),
      "number",
    ]),
    ["Change, in points", renderChange, "number"],
    ["Direction", renderDirection],
  ];
  const { previous, current } = data.periodLabels;
  return renderTable({ title: `${capitalize(current)} against ${previous}`, name: "change", items, columns });
}

sectionRenderers.change = renderChangeSection;
