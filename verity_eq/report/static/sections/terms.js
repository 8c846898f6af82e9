// The verbs and descriptive nouns that lean most to each gender.
const TERM_KIND_LABELS = {
  agent_verb: "What they do",
  patient_verb: "What is done to them",
  speech_verb: "How they speak",
  noun: "What they are called",
};
let termKind = "agent_verb";

function renderTermsSection() {
  const { vertical } = view;
  const kinds = Object.keys(TERM_KIND_LABELS).filter((kind) => getRows("terms", { vertical, kind }).length);
  if (!kinds.length)
    return [
      renderScope({ vertical }),
      renderEmptyState("There are too few verbs and nouns here to set women and men apart."),
    ];
  const kind = kinds.includes(termKind) ? termKind : kinds[0];
  const renderKindButton = (name) => {
    const onclick = () => {
      termKind = name;
      updateView({});
    };
    return createElement(
      "button.action",
      { type: "button", id: `terms-${name}`, "aria-pressed": name === kind, onclick },
      TERM_KIND_LABELS[name],
    );
  };
  const renderPeople = (gender) => (row) => [
    renderShareCell(pickShare(row, `${gender}_`)),
    " ",
    createElement("small", formatCount(row[`${gender}_people`], "person", "people")),
  ];
  const columns = [
    [TERM_KIND_LABELS[kind], (row) => renderWordButton(row.term, () => showTerm(row))],
    ...BINARY_GENDERS.map((gender) => [GENDER_LABELS[gender], renderPeople(gender), "number"]),
  ];
  const renderList = (gender) =>
    renderGenderTable(
      gender,
      renderLegendKey(gender, `Leaning to ${data.genderNouns[gender]}`),
      kind,
      getRows("terms", { vertical, kind, gender }),
      columns,
    );
  return [
    renderScope({ vertical }),
    createElement(
      "div.filters.screen-only",
      { role: "group", "aria-label": "Kind of word" },
      kinds.map(renderKindButton),
    ),
    createElement("div.columns", BINARY_GENDERS.map(renderList)),
    renderNote("Each share is of the women or men who have any word of this kind, with its 95% interval."),
  ];
}

function showTerm(row) {
  const groups = BINARY_GENDERS.map((gender) => ({
    gender,
    size: formatCount(row[`${gender}_people`], "person", "people"),
    hasMatches: row[`${gender}_people`] > 0,
  }));
  showEvidence(`${TERM_KIND_LABELS[row.kind]}: “${row.term}”`, row.vertical, `${row.kind}:${row.term}`, groups);
}

sectionRenderers.terms = renderTermsSection;
