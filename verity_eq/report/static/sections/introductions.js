// Every measure of people, with its test where one was made.
const NOUN_THEME_PREFIX = "noun_theme:";

/** Return the label and the definition of a measure of `measure_summary`. */
function getWording(measure) {
  if (Object.hasOwn(data.wordings, measure)) return data.wordings[measure];
  if (measure === "descriptive_noun") return ["Given a descriptive noun", "“Genius”, “diva”, “hero”."];
  return [
    `Nouns about ${getThemeLabel(measure.slice(NOUN_THEME_PREFIX.length))}`,
    "Share of the person’s descriptive nouns.",
  ];
}

function renderIntroductionsSection() {
  const { vertical } = view;
  const rows = getRows("measures", { vertical });
  if (!rows.length) return [renderScope({ vertical }), renderEmptyState("These pages name nobody of known gender.")];
  const tests = getRows("findings", { vertical, sentiment: "all" }).filter((test) => test.comparison === "female-male");
  const rowsByMeasure = Map.groupBy(rows, (row) => row.measure);
  const getMeasureRows = (measure) => rowsByMeasure.get(measure) ?? [];
  const genders = ["female", "male", "nonbinary"].filter(
    (gender) => gender !== "nonbinary" || rows.some((row) => row.gender === gender),
  );
  const renderLabel = (measure) => {
    const [label, definition] = getWording(measure);
    return [
      rowsByMeasure.has(measure) ? renderWordButton(label, () => showMeasure(vertical, measure)) : label,
      " ",
      createElement("small", definition),
    ];
  };
  const renderPlot = (measure) => {
    const plotted = getMeasureRows(measure).filter((row) => row.gender !== "nonbinary" && row.low !== null);
    const maxValue = Math.max(...plotted.map((row) => row.high), 0.01);
    return plotted.map((row) => renderRangePlot({ ...row, share: row.value }, maxValue));
  };
  const createColumns = () => [
    ["Measure", renderLabel, "group-name"],
    ["Each row has its own scale, from zero", renderPlot, "plot"],
    ...genders.map((gender) => [
      renderLegendKey(gender),
      (measure) => renderMeasureCell(getMeasureRows(measure).find((row) => row.gender === gender)),
      "number",
    ]),
  ];
  const resultColumn = [
    "Women against men",
    (measure) => renderTestResult(tests.find((test) => test.measure === measure)),
    "result",
  ];
  const nounMeasures = [...rowsByMeasure.keys()].filter((measure) => !Object.hasOwn(data.wordings, measure));
  const { people, uses, matchingPeople } = data.minSample;
  return [
    renderScope({ vertical }),
    renderTable({
      title: "Women and men on each measure",
      name: "measures",
      items: Object.keys(data.wordings),
      csv: rows,
      columns: [...createColumns(), resultColumn],
    }),
    renderNote(
      `A test needs ${people} people and ${uses} pages, sentences or verbs for each gender, and ${matchingPeople} people to whom it happens. `,
      "It compares people with the same main vertical and a similar number of pages, so it can disagree with the plain shares. ",
      "“No difference found” is not a pass.",
    ),
    nounMeasures.length > 0 &&
      createElement(
        "details",
        createElement("summary", "Descriptive nouns, which are too rare to test"),
        renderTable({
          title: "Descriptive nouns",
          name: "nouns",
          items: nounMeasures,
          csv: nounMeasures.flatMap(getMeasureRows),
          columns: createColumns(),
        }),
      ),
  ];
}

function renderMeasureCell(row) {
  if (!row) return "–";
  const { measure, value, low, high, people } = row;
  const wordRange = low !== null && `${Math.round(low)}–${Math.round(high)}`;
  return [
    measure === "quote_length"
      ? [formatValue(value, measure), " ", createElement("small", wordRange)]
      : renderShareCell({ share: value, low, high }),
    " ",
    createElement("small", formatCount(people, "person", "people")),
  ];
}

function showMeasure(vertical, measure) {
  const rows = getRows("measures", { vertical }).filter((row) => row.measure === measure);
  const groups = rows.map((row) => ({
    gender: row.gender,
    size: formatValue(row.value, measure),
    hasMatches: row.matching_people > 0,
  }));
  showEvidence(getWording(measure)[0], vertical, measure === "quote_length" ? "quoted" : measure, groups);
}

sectionRenderers.introductions = renderIntroductionsSection;
