// The adjectives that lean most to each gender.
function renderDistinctiveSection() {
  if (!getRows("distinctive", view).length)
    return [renderScope(view), renderEmptyState("There are too few words here to set women and men apart.")];
  const createClickHandler = (row) => () => {
    const order = row.gender === "female" ? BINARY_GENDERS : [...BINARY_GENDERS].reverse();
    showWord(row, Object.fromEntries(order.map((gender) => [gender, row[`${gender}_uses`]])));
  };
  const renderUses = (gender) => (row) => {
    const people = row[`${gender}_people`];
    return [
      formatNumber(row[`${gender}_uses`]),
      " ",
      createElement("span.muted.people", people > 0 && `(${formatCount(people, "person", "people")})`),
    ];
  };
  const columns = [
    ["Word", (row) => renderWordButton(row.adjective, createClickHandler(row))],
    ...BINARY_GENDERS.map((gender) => [`Uses for ${data.genderNouns[gender]}`, renderUses(gender), "number"]),
  ];
  const renderList = (gender) =>
    renderGenderTable(
      gender,
      renderLegendKey(gender, `Leaning to ${data.genderNouns[gender]}`),
      "distinctive-words",
      getRows("distinctive", { ...view, gender }),
      columns,
    );
  return [renderScope(view), createElement("div.columns", BINARY_GENDERS.map(renderList))];
}

sectionRenderers.distinctive = renderDistinctiveSection;
