// The word clouds.
const formatUsesAndPeople = (uses, people) => `${formatCount(uses, "use")}, ${formatCount(people, "person", "people")}`;

function renderCloudsSection() {
  const sentiments = view.sentiment === "all" ? ["positive", "negative"] : [view.sentiment];
  const clouds = sentiments.flatMap((sentiment) =>
    BINARY_GENDERS.map((gender) => ({ sentiment, gender, words: getRows("clouds", { ...view, sentiment, gender }) })),
  );
  const words = clouds.flatMap((cloud) => cloud.words);
  const heading = renderScope({ ...view, sentiment: sentiments.join(" and ") });
  if (!words.length)
    return [
      heading,
      renderEmptyState(`No adjective is said of a woman or a man in ${sentiments.join(" or ")} sentences here.`),
    ];
  return [heading, renderCloudGrid(clouds.map(renderCloud), words, "clouds")];
}

/** Render `figures` with their color legend, and the button that exports `words` under `name`. */
function renderCloudGrid(figures, words, name) {
  const { colors, thresholds } = data.cloud;
  const formatRange = (index) => (index ? `${100 * thresholds[index - 1]}% or more` : `under ${100 * thresholds[0]}%`);
  const scale = colors.map((color, index) =>
    createElement("span.key", { style: `--color:${color}` }, formatRange(index)),
  );
  const records = words.map(({ x, y, size, width, color_index, ...record }) => record);
  return [
    createElement("div.clouds", figures),
    createElement(
      "div.table-head",
      createElement("p.legend", "Share of the cloud’s uses: ", scale),
      renderExportButton(name, records, "word clouds"),
    ),
  ];
}

function renderCloud({ sentiment, gender, words }) {
  return renderWordCloud(`${GENDER_LABELS[gender]}, ${sentiment}`, words, showWord);
}

function renderWordCloud(title, words, selectWord) {
  const { width, height, colors } = data.cloud;
  const placedWords = words.filter((word) => word.x !== null);
  const renderPlacedWord = (word) => {
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      selectWord(word);
    };
    const label = `${word.adjective}: ${formatUsesAndPeople(word.uses, word.people)}`;
    const shape = {
      x: word.x,
      y: word.y,
      "font-size": word.size,
      textLength: word.width,
      lengthAdjust: "spacingAndGlyphs",
    };
    const control = { role: "button", tabindex: 0, "aria-label": label, onclick: () => selectWord(word), onkeydown };
    return createElement(
      "text",
      { ...shape, ...control, fill: colors[word.color_index] },
      word.adjective,
      createElement("title", label),
    );
  };
  const renderListedWord = (word) =>
    createElement(
      "span",
      { style: `color:${colors[word.color_index]}` },
      renderWordButton(word.adjective, () => selectWord(word)),
    );
  return createElement(
    "figure",
    createElement(
      "figcaption",
      createElement("b", title),
      " ",
      createElement("small", formatCount(words[0]?.total ?? 0, "use")),
    ),
    placedWords.length
      ? createElement(
          "svg",
          { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": title },
          placedWords.map(renderPlacedWord),
        )
      : createElement(
          "div.few-words",
          words.length ? words.map(renderListedWord) : createElement("span.muted", "No words"),
        ),
  );
}

sectionRenderers.clouds = renderCloudsSection;
