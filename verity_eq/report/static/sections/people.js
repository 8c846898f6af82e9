// The most-mentioned people, with the evidence for their gender.
const REVIEW_REASONS = {
  "conflicting evidence": "the pages disagree",
  "thin evidence": "the pages say little",
  "no evidence": "no page gives a clue",
  "change of gender": "earlier pages give another gender",
  "ambiguous name": "this name fits more than one person",
};

function renderPeopleSection() {
  const { vertical } = view;
  const items = getRows("people", { vertical });
  const columns = [
    ["Name", (row) => [row.name, row.aliases && createElement("small", ` (also ${row.aliases})`)]],
    ["Gender", (row) => renderLegendKey(row.gender, capitalize(row.gender))],
    [
      "Usual evidence",
      (row) => [
        row.gender_evidence,
        row.review_reason && createElement("b", ` (please check: ${REVIEW_REASONS[row.review_reason]})`),
      ],
    ],
    ["Pages", (row) => formatNumber(row.pages), "number"],
    ["Mentions", (row) => formatNumber(row.mentions), "number"],
    ["Quotes", (row) => formatNumber(row.quotes), "number.wide-only"],
  ];
  const title = "The most mentioned, with the first few of each gender";
  return [
    renderScope({ vertical }),
    items.length ? renderTable({ title, name: "people", items, columns }) : renderEmptyState(NO_PEOPLE_MESSAGE),
  ];
}

sectionRenderers.people = renderPeopleSection;
