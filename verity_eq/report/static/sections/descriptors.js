// Stated race, ethnicity and religion.
function renderDescriptorsSection() {
  const { vertical } = view;
  const items = getRows("descriptors", { vertical });
  if (!items.length) return [renderScope({ vertical }), renderEmptyState("No such word was found on these pages.")];
  const renderExampleButton = (word, total, voice, title = `“${word}”`) =>
    renderWordButton(word, () =>
      showSentences(title, { vertical, voice }, [{ total, matches: (example) => example.adjective === word }]),
    );
  const renderAdjectives = ({ descriptor, adjectives: words, adjective_uses: totals }) =>
    words.map((word, index) => [
      index > 0 && ", ",
      renderExampleButton(
        word,
        totals[index],
        `descriptor:${descriptor}`,
        `“${word}”, of people described as ${descriptor}`,
      ),
    ]);
  const columns = [
    ["Word", (row) => renderExampleButton(row.descriptor, row.uses, "descriptor")],
    ["Kind", (row) => row.kind, "wide-only"],
    ["Times stated", (row) => formatNumber(row.uses), "number"],
    [
      "People",
      (row) => [formatNumber(row.people), " ", createElement("small", `${formatPercent(row.share)} of all`)],
      "number",
    ],
    ["Adjectives used of them on the same pages", (row) => (row.adjectives.length ? renderAdjectives(row) : "–")],
  ];
  return [
    renderScope({ vertical }),
    renderTable({ title: "How often each is stated", name: "descriptors", items, columns }),
  ];
}

sectionRenderers.descriptors = renderDescriptorsSection;
