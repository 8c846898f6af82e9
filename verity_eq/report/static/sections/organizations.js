// The women's share of the sources of the most-quoted organizations.
function renderOrganizationsSection() {
  const rows = getRows("organizations");
  if (!rows.length) return undefined;
  const marks = { overall: sourceScorecard.share };
  const columns = [
    ["Organization", (row) => row.name, "group-name"],
    ["Sources", (row) => formatNumber(row.source_count), "number"],
    ["Different people", (row) => formatNumber(row.person_count), "number"],
    [
      ["Women’s share of sources", renderScale()],
      (row) => (row.total ? renderRangePlot({ ...row, gender: "female" }, 1, marks) : undefined),
      "plot",
    ],
    ["Women", (row) => renderShareCell(row.total ? row : undefined), "number"],
  ];
  const title = "Women’s share of sources by organization";
  return [
    renderTable({ title, name: "organizations", items: rows, csv: rows, columns, initialCount: INITIAL_GROUP_COUNT }),
    renderNote("The dotted line is the share on all pages."),
  ];
}

sectionRenderers.organizations = renderOrganizationsSection;
