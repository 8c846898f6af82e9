// The top-15 lists and the similarity score.
const NO_WORDS_MESSAGE = "No adjective is said of a woman or a man in this selection.";

function createWordColumns(selectWord) {
  return [
    [
      "Word",
      (row) => renderWordButton(row.exclusive ? createElement("b", row.adjective) : row.adjective, () => selectWord(row)),
    ],
    ["Uses", (row) => formatNumber(row.uses), "number"],
    ["People", (row) => formatNumber(row.people), "number"],
  ];
}

function renderListsSection() {
  const words = getRows("top", view);
  if (!words.length) return [renderScope(view), renderEmptyState(NO_WORDS_MESSAGE)];
  const columns = createWordColumns(showWord);
  const genders = words.some((row) => row.gender === "nonbinary") ? [...BINARY_GENDERS, "nonbinary"] : BINARY_GENDERS;
  const renderList = (gender) =>
    renderGenderTable(
      gender,
      renderLegendKey(gender),
      "top-words",
      words.filter((row) => row.gender === gender),
      columns,
    );
  return [
    renderScope(view),
    createElement("div.columns", genders.map(renderList)),
    view.voice === "own" && renderSimilarityNote(getRows("scores", view)[0]),
  ];
}

function renderSimilarityNote({ similarity, chance_similarity: chance, verdict: result }) {
  if (similarity === null)
    return createElement("p.score", "There is no similarity score, because one list has no exclusive word.");
  const caution = result === "too-few" && " With so few words, it means little.";
  return createElement(
    "div.score",
    createElement(
      "p",
      "Context Based Similarity Score: ",
      createElement("b", similarity.toFixed(2)),
      `. By chance: ${chance.toFixed(2)}.`,
      caution,
    ),
    createElement(
      "p.muted",
      "The score says how alike the two sets of bold words are in meaning; 1 is the most alike. It rises with the number of ",
      "words, so read it only beside its chance level, the score of the same words split at random. The findings do not rest on it.",
    ),
  );
}

sectionRenderers.lists = renderListsSection;
