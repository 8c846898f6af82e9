// The adjective tests, as a grid of cells and per test.
function renderMapSection() {
  const cells = getRows("scores");
  const tests = getRows("findings")
    .filter(isAdjectiveTest)
    .sort((first, second) => first.p_value - second.p_value);
  if (!tests.length) return renderEmptyState("Every vertical has too few people and adjectives to test.");
  const findCell = (vertical, sentiment) =>
    cells.find((cell) => cell.vertical === vertical && cell.sentiment === sentiment);
  const renderSquare =
    (sentiment) =>
    ({ vertical }) => {
      const cell = findCell(vertical, sentiment);
      const significantTests = tests.filter(
        (test) => test.vertical === vertical && test.sentiment === sentiment && test.verdict === "differs",
      );
      const notes = {
        differs: [...new Set(significantTests.map(getMeasureLabel))].join(", "),
        "no-difference-found":
          cell.detectable_difference !== null &&
          `In a typical theme, may miss a gap under ${formatGap(cell.detectable_difference)}`,
        "too-few": `${formatCount(cell.female_people, "woman", "women")}, ${formatCount(cell.male_people, "man", "men")}`,
      };
      const attributes = {
        type: "button",
        id: `square-${cells.indexOf(cell)}`,
        "aria-pressed": view.voice === "own" && vertical === view.vertical && sentiment === view.sentiment,
        onclick: () => updateView({ vertical, sentiment, voice: "own" }),
      };
      return createElement(
        `button.square.${cell.verdict}`,
        attributes,
        VERDICT_LABELS[cell.verdict],
        " ",
        createElement("small", notes[cell.verdict]),
      );
    };
  const isTested = ({ vertical }) => findCell(vertical, "all").verdict !== "too-few";
  // A publisher's only vertical has the same tests as the whole.
  const rows = verticals.length > 2 ? verticals : verticals.slice(0, 1);
  const untested = rows.filter((row) => !isTested(row)).map((row) => row.vertical);
  const columns = Object.entries({ all: "All", ...SENTIMENT_LABELS }).map(([sentiment, label]) => [
    label,
    renderSquare(sentiment),
  ]);
  const items = rows.filter(isTested);
  const isOwnVoice = view.voice === "own";
  const selectedTests = isOwnVoice ? getRows("findings", view).filter(isAdjectiveTest) : [];
  return [
    renderScope({ vertical: "all", sentiment: "all", voice: "own" }),
    !isOwnVoice &&
      createElement("p.caveat", "Quotations are not tested on their own, so this section does not change."),
    createElement(
      "div.grid",
      renderTable({
        title: "Vertical by sentiment",
        name: "scores",
        items,
        csv: cells,
        columns: [["Vertical", (row) => getVerticalLabel(row.vertical)], ...columns],
      }),
    ),
    untested.length > 0 && createElement("p.muted", `Too few to test in any sentiment: ${untested.join("; ")}.`),
    selectedTests.length > 0 &&
      createElement(
        "details",
        createElement("summary", "Every test in the chosen square"),
        renderTestsTable(selectedTests, tests),
      ),
  ];
}

function renderTestsTable(items, allTests) {
  const getTestLabel = (test) =>
    capitalize(getMeasureLabel(test)) + (test.comparison === "female-male" ? "" : " (nonbinary against others)");
  const columns = [
    ["Test", (test) => renderWordButton(getTestLabel(test), () => showFinding(test))],
    ["p-value", (test) => test.p_value.toPrecision(2), "number"],
    ["Corrected (q)", (test) => test.q_value.toPrecision(2), "number"],
    ["Result", renderTestResult],
  ];
  return renderTable({ title: renderScope(view).textContent, name: "findings", items, csv: allTests, columns });
}

sectionRenderers.map = renderMapSection;
