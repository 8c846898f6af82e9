// Tables of the women's share of the scorecard's measures in desks, verticals and authors.
const INITIAL_GROUP_COUNT = 12;
const sourceScorecard = getRows("scorecard").find((row) => row.measure === "sources");

/** Return one item per group of table `name`, largest first. Each has its row for each measure under that name. */
function getShareGroups(name) {
  return [...Map.groupBy(getRows(name), (row) => row.rank).values()].map((rows) => ({
    ...Object.fromEntries(rows.map((row) => [row.measure, row])),
    name: rows[0].name,
    pageCount: rows[0].page_count,
    groupCount: rows[0].group_count,
    rows,
  }));
}

/** `marks` are the reference lines of the plot. */
function renderShareGroups({ title, name, heading, groups, marks = {} }) {
  const renderCell = (measure) => (group) => renderShareCell(group[measure]);
  const renderName = (group) => [
    group.name,
    " ",
    renderNotes([formatCount(group.pageCount, "page"), formatCount(group.sources?.total ?? 0, "source")]),
  ];
  const columns = [
    [heading, renderName, "group-name"],
    [
      ["Women’s share of sources", renderScale()],
      ({ sources }) => sources && renderRangePlot({ ...sources, gender: "female" }, 1, marks),
      "plot",
    ],
    ...["sources", "people", "headline names"].map((measure) => [
      MEASURE_LABELS[measure],
      renderCell(measure),
      "number",
    ]),
  ];
  const csv = groups.flatMap((group) =>
    group.rows.map(({ rank, group_count, ...row }) => ({ ...row, name: group.name })),
  );
  const { groupCount } = groups[0];
  return [
    renderTable({ title, name, items: groups, csv, columns, initialCount: INITIAL_GROUP_COUNT }),
    groups.length < groupCount &&
      renderNote(`These are the ${groups.length} with most pages, of ${formatNumber(groupCount)}.`),
  ];
}

const renderScale = () =>
  createElement(
    "span.scale",
    ["0%", "50%", "100%"].map((label) => createElement("span", label)),
  );
