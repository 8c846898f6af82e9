// The women's share of sources by occupation group, and the most-quoted people.
const OCCUPATION_LABELS = {
  politics: "Politicians",
  government: "Officials and advisers",
  law: "Judges and lawyers",
  security: "Police and armed forces",
  research: "Researchers and analysts",
  health: "Doctors and nurses",
  business: "Business people",
  media: "Journalists and presenters",
  arts: "Artists and entertainers",
  sport: "People in sport",
  civil_society: "Campaigners and faith leaders",
  other: "Other jobs",
  unstated: "No job given",
};

function renderSourcesSection() {
  const { vertical } = view;
  const sources = getRows("sources", { vertical });
  if (!sources.length)
    return [renderScope({ vertical }), renderEmptyState("Nobody of known gender is quoted on these pages.")];
  const countSources = (row) => row.female_sources + row.male_sources;
  const occupations = getRows("occupations", { vertical }).sort(
    (first, second) => countSources(second) - countSources(first),
  );
  const occupationColumns = [
    ["Sources who are…", (row) => OCCUPATION_LABELS[row.occupation_group] ?? row.occupation_group],
    [renderScale(), (row) => renderRangePlot({ ...row, gender: "female" }, 1), "plot"],
    ["Women’s share", renderShareCell, "number"],
    ...BINARY_GENDERS.map((gender) => [
      GENDER_LABELS[gender],
      (row) => formatNumber(row[`${gender}_sources`]),
      "number",
    ]),
  ];
  const columns = [
    ["Name", (row) => row.name],
    ["Pages that quote them", (row) => formatNumber(row.quoting_pages), "number"],
    ["Quotes", (row) => formatNumber(row.quotes), "number"],
  ];
  const renderList = (gender) => {
    const items = sources.filter((row) => row.gender === gender);
    if (gender === "nonbinary" && !items.length) return undefined;
    return renderGenderTable(
      gender,
      renderLegendKey(gender, `The most-quoted ${data.genderNouns[gender]}`),
      "most-quoted",
      items,
      columns,
    );
  };
  return [
    renderScope({ vertical }),
    occupations.length > 0 &&
      renderTable({
        title: "Women’s share of sources by occupation",
        name: "occupations",
        items: occupations,
        columns: occupationColumns,
      }),
    createElement("div.columns", [...BINARY_GENDERS, "nonbinary"].map(renderList)),
  ];
}

sectionRenderers.sources = renderSourcesSection;
