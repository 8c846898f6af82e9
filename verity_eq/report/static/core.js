// The embedded data, the current menu selection, and helpers shared by all sections.
const data = JSON.parse(document.getElementById("data").textContent);
const view = { vertical: "all", sentiment: "all", voice: "own" };
// By section id. A renderer returns the section's content for `view`, or undefined to hide the section.
const sectionRenderers = {};
const BINARY_GENDERS = ["female", "male"];
const GENDER_LABELS = { female: "Women", male: "Men", nonbinary: "Nonbinary", unknown: "Unknown" };
const SENTIMENT_LABELS = { positive: "Positive", neutral: "Neutral", negative: "Negative" };
const MEASURE_LABELS = {
  sources: "Sources",
  people: "People named",
  "headline names": "Names in headlines",
  mentions: "Mentions",
  "headline mentions": "Mentions in headlines",
  quotes: "Quotes",
  "direct quotes": "Direct quotes",
};
const NO_PEOPLE_MESSAGE = "These pages name nobody.";
const VERDICT_LABELS = {
  differs: "Differs",
  "no-difference-found": "No difference found",
  "too-few": "Too few to test",
};

/** Return the rows of table `name` as objects. `filters` maps key columns to values; an omitted key matches all. */
function getRows(name, filters = {}) {
  if (!Object.hasOwn(data.tables, name)) return [];
  const { keys, columns, groups } = data.tables[name];
  const names = [...keys, ...columns];
  return Object.entries(groups).flatMap(([groupKey, group]) => {
    const keyValues = keys.length ? groupKey.split("|") : [];
    if (keys.some((key, index) => key in filters && filters[key] !== keyValues[index])) return [];
    return group.map((row) => Object.fromEntries([...keyValues, ...row].map((value, index) => [names[index], value])));
  });
}

/** Create the element `tag.class1.class2`. String children become text nodes, so page text is never parsed as HTML. */
function createElement(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const isSvg = ["svg", "text", "title"].includes(tag);
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return setChildren(node, children);
}

function setChildren(node, children) {
  node.replaceChildren(
    ...children.flat(Infinity).filter((child) => child instanceof Node || typeof child === "string"),
  );
  return node;
}

function formatPercent(share) {
  if (share > 0 && share < 0.0005) return "under 0.1%";
  const needsDecimal = (share > 0 && share < 0.0995) || (share >= 0.995 && share < 1);
  return `${(100 * share).toFixed(needsDecimal ? 1 : 0)}%`;
}

const formatNumber = (count) => count.toLocaleString("en");
const formatCount = (count, singular, plural = `${singular}s`) =>
  `${formatNumber(count)} ${count === 1 ? singular : plural}`;
const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const getThemeLabel = (theme) => (Object.hasOwn(data.themeLabels, theme) ? data.themeLabels[theme] : theme);
const getVerticalLabel = (vertical) => (vertical === "all" ? "All verticals" : vertical);
const renderEmptyState = (message) => createElement("p.empty", message);
const renderLegendKey = (name, label = GENDER_LABELS[name]) => createElement(`span.key.${name}`, label);
const renderVerdict = (verdict) => createElement(`span.verdict.${verdict}`, VERDICT_LABELS[verdict]);
const renderNote = (...content) => createElement("p.muted", ...content);
const renderWordButton = (label, onclick) => createElement("button.word", { type: "button", onclick }, label);

/** Render the line that names the menu selections which apply to a section. */
function renderScope({ vertical, sentiment, voice }) {
  const parts = [
    getVerticalLabel(vertical),
    sentiment && (sentiment === "all" ? "all sentiments" : `${sentiment} sentences`),
    [...document.getElementById("voice").options].find((option) => option.value === voice)?.text.toLowerCase(),
  ];
  return createElement("p.scope", parts.filter(Boolean).join(" · "));
}
