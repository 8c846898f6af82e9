// The dialog that lists the example sentences for a word, a theme or a finding.
const INITIAL_SENTENCE_COUNT = 10;
const pages = getRows("pages");

/** Each group is {gender, total, matches}: an optional gender, its total uses, and a predicate on examples. */
function showSentences(title, scope, groups) {
  const filters = Object.fromEntries(Object.entries(scope).filter(([, value]) => value !== "all"));
  const examples = getRows("examples", filters).sort((first, second) => first.page_index - second.page_index);
  const lists = groups.map(({ gender, total, matches }) => {
    const groupExamples = examples.filter(
      (example) => (gender ?? example.gender) === example.gender && matches(example),
    );
    const size = formatCount(total, "use");
    return { gender, size, examples: groupExamples, isSample: groupExamples.length < total };
  });
  showSentenceLists(title, scope, lists);
}

/** Show the sampled sentences of a measure or term. Each group is {gender, size, hasMatches}. */
function showEvidence(title, vertical, measure, groups) {
  const isListed = (row) => row.measure === measure && (vertical === "all" || row.vertical === vertical);
  const lists = groups.map(({ gender, size, hasMatches }) => ({
    gender,
    size,
    examples: getRows("evidence", { gender }).filter(isListed),
    isSample: hasMatches,
  }));
  showSentenceLists(title, { vertical }, lists);
}

/** Each list is {gender, size, examples, isSample}. `size` is the text of its heading. `name` can replace `gender`. */
function showSentenceLists(title, scope, lists) {
  const { vertical, sentiment, voice } = scope;
  const scopeNames = [vertical, sentiment, voice === "quoted" && "quotations"].filter((name) => name && name !== "all");
  const renderList = (list) => {
    const nameParts = ["sentences", title, list.name ?? data.genderNouns[list.gender], ...scopeNames];
    return renderSentenceList(list, nameParts.filter(Boolean).join("-").toLowerCase());
  };
  dialog.querySelector("h2").textContent = title;
  setChildren(dialog.querySelector(".body"), [renderScope(scope), createElement("div.columns", lists.map(renderList))]);
  openDialog();
}

function renderSentenceList({ gender, size, examples, isSample }, fileName) {
  const sentences = [...Map.groupBy(examples, (row) => `${row.page_index} ${row.sentence_id}`).values()].map(
    mergeSpans,
  );
  const heading = createElement("h3", gender && [renderLegendKey(gender), " · "], size);
  const list = createElement("ol");
  const records = sentences.map(({ parts, page_index, ...rest }) => ({
    ...rest,
    sentence: parts.join(""),
    ...pages[page_index],
  }));
  const sampleNote = sentences.length
    ? `This is a sample of ${formatCount(sentences.length, "sentence")}.`
    : "The report had no room for these. They are in the tables of verity.duckdb.";
  return createElement(
    "div",
    createElement(
      "div.table-head",
      heading,
      records.length > 0 && renderExportButton(fileName, records, heading.textContent),
    ),
    isSample && createElement("p.muted", sampleNote),
    list,
    paginate(list, sentences, renderSentenceItem, INITIAL_SENTENCE_COUNT),
  );
}

/** Remove the word that truncation may have cut at either end of `context`. */
const dropPartialWord = (context) => context.replace(/^…\S+(?=\s.{100})|(?<=.{100}\s)\S+…$/s, "…");

/** Merge the examples of one sentence. `parts` alternates between plain and highlighted text. */
function mergeSpans(examples) {
  const sorted = examples.toSorted((first, second) => first.start - second.start);
  const parts = [dropPartialWord(sorted[0].before), sorted[0].word];
  let previous = sorted[0];
  for (const example of sorted.slice(1)) {
    // Offsets count code points. `after` and `before` are truncated, so a long gap needs text from both.
    const gapLength = example.start - previous.start - [...previous.word].length;
    if (gapLength < 0) continue;
    const head = [...previous.after].slice(0, gapLength);
    const tail = head.length < gapLength ? [...example.before].slice(head.length - gapLength) : [];
    parts.push([...head, ...tail].join(""), example.word);
    previous = example;
  }
  const { before, word, after, start, sentence_id, ...fields } = sorted[0];
  const joinValues = (name) => [...new Set(sorted.map((example) => example[name]))].filter(Boolean).join(", ");
  const joinedFields = Object.keys(fields).map((name) => [name, joinValues(name)]);
  return {
    ...Object.fromEntries(joinedFields),
    page_index: fields.page_index,
    parts: [...parts, dropPartialWord(previous.after)],
  };
}

function renderPageLink({ url, title }) {
  return url ? createElement("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, title || url) : title;
}

const renderNotes = (notes) =>
  createElement(
    "small",
    notes.filter(Boolean).map((note, index) => [index > 0 && " · ", note]),
  );

function renderSentenceItem({ parts, name, sentiment, page_index }) {
  const page = pages[page_index];
  return createElement(
    "li",
    // A span that is the whole sentence needs no highlight.
    parts.map((text, index) => (index % 2 && text !== parts.join("") ? createElement("mark", text) : text)),
    renderNotes([`About ${name}`, SENTIMENT_LABELS[sentiment]?.toLowerCase(), page.date, renderPageLink(page)]),
  );
}

const getScope = ({ vertical, sentiment, voice = "own" }) => ({ vertical, sentiment, voice });

/** `totals` maps each gender to display to the word's use count. */
function showWord(row, totals = { [row.gender]: row.uses }) {
  const matches = (example) => example.adjective === row.adjective;
  const groups = Object.entries(totals).map(([gender, total]) => ({ gender, total, matches }));
  showSentences(`“${row.adjective}”`, getScope(row), groups);
}

function showTheme(scope, theme) {
  const matches = (example) => example.theme === theme;
  const shares = getRows("themes", scope).filter(matches);
  showSentences(
    `Adjectives about ${getThemeLabel(theme)}`,
    scope,
    shares.map(({ gender, uses }) => ({ gender, total: uses, matches })),
  );
}

function showFinding(test) {
  if (!isAdjectiveTest(test)) return showMeasure(test.vertical, test.measure);
  const scope = getScope(test);
  if (test.measure !== "vocabulary") return showTheme(scope, test.measure.slice("theme:".length));
  const createGroup = (gender, words, countUses) => {
    const adjectives = new Set(words.map((word) => word.adjective));
    const total = words.reduce((sum, word) => sum + countUses(word), 0);
    return { gender, total, matches: (example) => adjectives.has(example.adjective) };
  };
  if (test.comparison === "nonbinary-others") {
    const words = getRows("top", scope).filter((word) => word.gender === "nonbinary");
    return showSentences("The words most used for nonbinary people", scope, [
      createGroup("nonbinary", words, (word) => word.uses),
    ]);
  }
  const createDistinctiveGroup = (gender) =>
    createGroup(gender, getRows("distinctive", { ...scope, gender }), (word) => word[`${gender}_uses`]);
  return showSentences(
    "The words that most set women and men apart",
    scope,
    BINARY_GENDERS.map(createDistinctiveGroup),
  );
}
