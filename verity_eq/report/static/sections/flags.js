// The pages most worth a second look, with menus for the desk and the rule.
const INITIAL_FLAGGED_PAGE_COUNT = 5;

function renderFlagsSection() {
  const flags = getRows("flags");
  if (!flags.length)
    return renderEmptyState("No page was flagged. The rules cover only a few patterns, so this is not a pass.");
  const pageCounts = Object.fromEntries(getRows("flagCounts").map((row) => [row.rule, row.page_count]));
  const desks = [...new Set(flags.map((flag) => flag.desk))].sort();
  const results = createElement("div");
  const renderMenu = (id, label, options) =>
    createElement(
      "div",
      createElement("label", { for: id }, label),
      createElement(
        "select",
        { id, autocomplete: "off", onchange: renderResults },
        [["", "All"], ...options].map(([value, text]) => createElement("option", { value }, text)),
      ),
    );
  const rules = Object.entries(data.rules).filter(([rule]) => pageCounts[rule]);
  const menus = createElement(
    "div.filters.screen-only",
    renderMenu(
      "flag-rule",
      "Question",
      rules.map(([rule, { label }]) => [rule, `${label} (${formatCount(pageCounts[rule], "page")})`]),
    ),
    desks.length > 1 &&
      renderMenu(
        "flag-desk",
        "Desk",
        desks.map((desk) => [desk, desk]),
      ),
  );
  function renderResults() {
    const [rule, desk] = [...menus.querySelectorAll("select")].map((select) => select.value);
    const selected = flags.filter((flag) => (!rule || flag.rule === rule) && (!desk || flag.desk === desk));
    setChildren(results, [
      renderFlaggedPages(selected, [data.rules[rule]?.label, desk].filter(Boolean), pageCounts.all),
    ]);
  }
  renderResults();
  return [menus, results];
}

function renderFlaggedPages(flags, filterLabels, totalPageCount) {
  if (!flags.length) return renderEmptyState("None of the pages listed in this report matches both choices.");
  const flaggedPages = [...Map.groupBy(flags, (flag) => flag.rank).values()];
  const records = flags.map(({ rank, title, url, date, desk, authors, rule, name, gender, before, word, after }) => ({
    rank,
    title,
    url,
    date,
    desk,
    authors,
    rule,
    question: data.rules[rule].label,
    person: name,
    gender,
    flagged_words: word,
    sentence: before + word + after,
    advice: data.rules[rule].advice,
  }));
  const shownCount = flaggedPages.length < totalPageCount ? `${formatNumber(flaggedPages.length)} of ` : "";
  const title = [shownCount + formatCount(totalPageCount, "flagged page"), ...filterLabels].join(" · ");
  const fileName = ["pages-for-a-second-look", ...filterLabels].join("-").toLowerCase();
  const list = createElement("ol.flagged-pages");
  return [
    createElement(
      "div.table-head",
      createElement("h3", { "aria-live": "polite" }, title),
      renderExportButton(fileName, records, title),
    ),
    list,
    paginate(list, flaggedPages, renderFlaggedPage, INITIAL_FLAGGED_PAGE_COUNT),
  ];
}

function renderFlaggedPage(flags) {
  const [page] = flags;
  const renderRule = ([rule, ruleFlags]) =>
    createElement(
      "div.flag",
      createElement("p", createElement("b", data.rules[rule].label), createElement("small", data.rules[rule].advice)),
      createElement(
        "div",
        ruleFlags.map(({ before, word, after, name, gender }) =>
          createElement(
            "blockquote",
            dropPartialWord(before),
            createElement("mark", word),
            dropPartialWord(after),
            " ",
            name && createElement("small", `(${name}, ${gender === "unknown" ? "gender unknown" : gender})`),
          ),
        ),
      ),
    );
  return createElement(
    "li",
    createElement("h4", renderPageLink(page) || "A page with no headline"),
    renderNotes([
      page.desk !== data.noDesk && `Desk: ${page.desk}`,
      page.authors && `By ${page.authors}`,
      page.date,
      formatCount(page.flag_count, "flag"),
    ]),
    [...Map.groupBy(flags, (flag) => flag.rule)].map(renderRule),
  );
}

sectionRenderers.flags = renderFlagsSection;
