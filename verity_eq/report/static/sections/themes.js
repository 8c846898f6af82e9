// Each gender's share of each theme of adjectives, with its test.
function renderThemesSection() {
  const shares = getRows("themes", view);
  const tests = view.voice === "own" ? getRows("findings", view).filter(isAdjectiveTest) : [];
  const status =
    view.voice === "own"
      ? renderCellStatus()
      : createElement("p.muted", "Words in quotations are described, not tested.");
  if (!shares.length) return [renderScope(view), renderEmptyState("No word in this selection belongs to a theme.")];
  const getThemeRows = (theme) => shares.filter((row) => row.theme === theme);
  const countUses = (theme) => getThemeRows(theme).reduce((sum, row) => sum + row.uses, 0);
  const maxShare = Math.max(...shares.filter((row) => row.gender !== "nonbinary").map((row) => row.high), 0.01);
  const genders = Object.keys(GENDER_LABELS).filter((gender) => shares.some((row) => row.gender === gender));
  const columns = [
    [
      "Words about…",
      (theme) => renderWordButton(capitalize(getThemeLabel(theme)), () => showTheme({ ...view }, theme)),
    ],
    [
      "",
      (theme) =>
        getThemeRows(theme)
          .filter((row) => row.gender !== "nonbinary")
          .map((row) => renderRangePlot(row, maxShare)),
      "plot",
    ],
    ...genders.map((gender) => [
      renderLegendKey(gender),
      (theme) => renderShareCell(getThemeRows(theme).find((row) => row.gender === gender)),
      "number",
    ]),
  ];
  const renderResult = (theme) =>
    renderTestResult(tests.find((test) => test.measure === `theme:${theme}` && test.comparison === "female-male"));
  if (tests.length) columns.push(["Women against men", renderResult, "result"]);
  const items = [...new Set(shares.map((row) => row.theme))].sort(
    (first, second) => countUses(second) - countUses(first),
  );
  return [
    renderScope(view),
    renderTable({ title: "Share of each gender’s adjectives", name: "themes", items, csv: shares, columns }),
    status,
  ];
}

function renderCellStatus() {
  const [cell] = getRows("scores", view);
  const sample =
    `${formatCount(cell.female_uses, "adjective")} for ${formatCount(cell.female_people, "woman", "women")} and ` +
    `${formatNumber(cell.male_uses)} for ${formatCount(cell.male_people, "man", "men")}.`;
  const tooFew = ` That is too few to test: it takes ${data.minSample.uses} adjectives for ${data.minSample.people} people of each gender.`;
  return createElement("p.muted", `This selection has ${sample}`, cell.verdict === "too-few" && tooFew);
}

sectionRenderers.themes = renderThemesSection;
