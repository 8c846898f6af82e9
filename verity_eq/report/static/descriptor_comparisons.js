// The comparison of each descriptor's people with the others. It covers all verticals, so it is rendered once.
const PERSON_GROUPS = ["described", "other"];
const SELECTION_CAVEAT =
  "A page often states race or religion because the story turns on it, as when someone is killed. So a gap may come " +
  "from what happened to these people rather than from the wording, and does not show intent. Check who they are.";
const getGroupLabel = (descriptor, group) => (group === "described" ? `Described as ${descriptor}` : "Other people");

function renderDescriptorComparisons() {
  const tests = getRows("descriptorFindings");
  const heading = createElement("h3", "Compared with other people, over all verticals");
  if (!tests.length) {
    const message = `Too few to test: no such word is stated of ${data.minSample.people} people or more.`;
    return [heading, renderEmptyState(`${message} This is not a pass: a gap of any size could be missed.`)];
  }
  const findings = tests.filter((test) => test.verdict === "differs");
  const testCount = tests.filter((test) => test.verdict !== "too-few").length;
  const descriptors = getRows("descriptors", { vertical: "all" });
  return [
    heading,
    findings.length > 0
      ? [
          createElement("p.caveat", SELECTION_CAVEAT),
          createElement("ol.findings", findings.map(renderDescriptorFinding)),
        ]
      : renderEmptyState(
          testCount
            ? "No difference found, which is not a pass: each test below says what it could have missed."
            : "Too few to test. This is not a pass: a gap of any size could be missed.",
        ),
    renderNote(
      testCount > 0 && `We made ${formatCount(testCount, "test")} and allowed for their number. `,
      findings.length > 0 && "The other results are not a pass. ",
      "A test compares people of the same gender, in the same vertical, with about as many pages and sentences. ",
      "Job, age, looks and family are not tested, because the phrase that states the word tends to give them too.",
    ),
    descriptors.map((summary) => {
      const descriptorTests = tests.filter((test) => test.descriptor === summary.descriptor);
      return descriptorTests.length > 0 && renderDescriptorDetails(summary, descriptorTests);
    }),
  ];
}

function renderDescriptorFinding(test) {
  const attributes = { type: "button", onclick: () => showDescriptorTest(test) };
  const { uses } = getRows("descriptors", { vertical: "all" }).find((row) => row.descriptor === test.descriptor);
  const showStatements = () =>
    showSentences(`“${test.descriptor}”`, { vertical: "all", voice: "descriptor" }, [
      { total: uses, matches: (example) => example.adjective === test.descriptor },
    ]);
  const label = `Read the sentences: ${test.descriptor}, ${test.label}`;
  return createElement(
    "li.finding.plain",
    createElement("p.claim", test.claim),
    test.caveat !== "" && createElement("p.caveat", test.fragile && createElement("b", "Fragile. "), test.caveat),
    renderNote(
      `Based on ${formatNumber(test.described_people)} people, on the pages that describe them as ${test.descriptor}, `,
      `and ${formatNumber(test.other_people)} others. `,
      createElement("button.link", { ...attributes, "aria-label": label }, "Read the sentences"),
      " · ",
      createElement("button.link", { type: "button", onclick: showStatements }, "See who they are"),
    ),
  );
}

function renderDescriptorDetails({ descriptor, people }, tests) {
  const isTested = (test) => test.verdict !== "too-few";
  const renderLabel = (test) =>
    isTested(test) ? renderWordButton(test.label, () => showDescriptorTest(test)) : test.label;
  const createGroupColumn = (group) => [
    getGroupLabel(descriptor, group),
    (test) => [
      hasDescriptorValues(test) && [formatValue(test[`${group}_value`], test.measure), " "],
      createElement("small", formatCount(test[`${group}_people`], "person", "people")),
    ],
    "number",
  ];
  const words = createElement("div");
  const renderWords = (sentiment) => setChildren(words, renderDescriptorWords(descriptor, sentiment));
  const options = Object.entries({ all: "All", ...SENTIMENT_LABELS }).map(([value, label]) =>
    createElement("option", { value }, label),
  );
  return createElement(
    "details",
    { ontoggle: () => words.hasChildNodes() || renderWords("all") },
    createElement("summary", `Described as ${descriptor} (${formatCount(people, "person", "people")})`),
    renderTable({
      title: "Each measure, among people with similar coverage",
      name: `${descriptor}-tests`,
      items: tests.toSorted((first, second) => first.label.localeCompare(second.label)),
      columns: [
        ["Measure", renderLabel, "group-name"],
        ...PERSON_GROUPS.map(createGroupColumn),
        ["Result", (test) => renderTestResult(isTested(test) && test), "result"],
      ],
    }),
    createElement(
      "label",
      "Adjectives in sentences that are: ",
      createElement("select", { onchange: (event) => renderWords(event.target.value) }, options),
    ),
    words,
  );
}

const hasDescriptorValues = (test) => test.verdict !== "too-few" && test.measure !== "vocabulary";

function renderDescriptorWords(descriptor, sentiment) {
  const words = getRows("descriptorWords", { descriptor, sentiment });
  const getGroupWords = (group) => words.filter((word) => word.person_group === group);
  if (!getGroupWords("described").length)
    return [renderEmptyState(`No adjective is said here of the people described as ${descriptor}.`)];
  const renderGroupCloud = (group) =>
    renderWordCloud(getGroupLabel(descriptor, group), getGroupWords(group), showDescriptorWord);
  const renderGroupList = (group) =>
    renderGenderTable(
      group,
      getGroupLabel(descriptor, group),
      `${descriptor}-top-words`,
      getGroupWords(group).filter((word) => word.exclusive !== null),
      createWordColumns(showDescriptorWord),
    );
  const [score] = getRows("descriptorScores", { descriptor, sentiment });
  const hasSample = (people, uses) =>
    PERSON_GROUPS.every((group) => score[`${group}_people`] >= people && score[`${group}_uses`] >= uses);
  const { people, uses, scoredPeople, scoredUses } = data.minSample;
  return [
    renderCloudGrid(PERSON_GROUPS.map(renderGroupCloud), words, `${descriptor}-clouds`),
    renderNote("The 15 most used words of each group. A word in bold is on only one of the two lists."),
    createElement("div.columns", PERSON_GROUPS.map(renderGroupList)),
    hasSample(scoredPeople, scoredUses)
      ? renderSimilarityNote({ ...score, verdict: hasSample(people, uses) ? undefined : "too-few" })
      : createElement(
          "p.score",
          "Too few for a similarity score, ",
          `which needs ${scoredUses} adjectives of ${scoredPeople} people in each group.`,
        ),
  ];
}

function showDescriptorTest(test) {
  const { descriptor, measure, list_name: listName } = test;
  const lists = PERSON_GROUPS.map((group) => {
    const examples = getRows("descriptorSentences", { descriptor, person_group: group });
    const share = listName === "patient" ? 1 - test[`${group}_value`] : test[`${group}_value`];
    const prefix = listName === "patient" ? "acted on in " : "";
    const value = hasDescriptorValues(test) && prefix + formatValue(share, measure);
    return {
      name: group,
      size: [getGroupLabel(descriptor, group), value].filter(Boolean).join(" · "),
      examples: examples.filter((example) => example.list_name === listName),
      isSample: !value || share > 0,
    };
  });
  showSentenceLists(`${descriptor}: ${test.label}`, { vertical: "all" }, lists);
}

function showDescriptorWord({ descriptor, person_group, sentiment, adjective, uses }) {
  const sentiments = sentiment === "all" ? Object.keys(SENTIMENT_LABELS) : [sentiment];
  const listNames = sentiments.map((name) => `word:${name}:${adjective}`);
  const examples = getRows("descriptorSentences", { descriptor, person_group }).filter((example) =>
    listNames.includes(example.list_name),
  );
  const size = `${getGroupLabel(descriptor, person_group)} · ${formatCount(uses, "use")}`;
  const list = { name: `${descriptor}-${person_group}`, size, examples, isSample: examples.length < uses };
  showSentenceLists(`“${adjective}”`, { vertical: "all", sentiment }, [list]);
}
