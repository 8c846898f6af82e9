// The trend chart, rendered by uPlot, and a table of the same values.
const TREND_HEIGHT = 280;
let trendMeasure = getRows("trend", { measure: "sources" }).length ? "sources" : "people";
let trendChart;

const getMonthIndex = (month) => 12 * Number(month.slice(0, 4)) + Number(month.slice(5)) - 1;

function formatStep(index) {
  const [year, month] = [Math.floor(index / 12), index % 12];
  if (data.stepMonths === 12) return `${year}`;
  if (data.stepMonths === 3) return `Q${month / 3 + 1} ${year}`;
  return `${"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ")[month]} ${year}`;
}

function renderUndatedNote(vertical) {
  const { pages, dated_pages: datedPages } = verticals.find((row) => row.vertical === vertical);
  if (!datedPages || datedPages === pages) return undefined;
  const isMinority = datedPages < pages / 2;
  return createElement(
    isMinority ? "p.caveat" : "p.muted",
    `This uses only the ${formatNumber(datedPages)} of ${formatCount(pages, "page")} with a date.`,
    isMinority && " They may not be like the rest.",
  );
}

function renderTrendSection() {
  const { vertical } = view;
  trendChart?.destroy();
  trendChart = undefined;
  const heading = [renderScope({ vertical }), renderUndatedNote(vertical)];
  if (new Set(getRows("trend", { vertical }).map((row) => row.month)).size < 2)
    return [heading, renderEmptyState("A trend needs dated pages that name people in two periods or more.")];
  const shares = getRows("trend", { vertical, measure: trendMeasure }).map((row) => ({
    ...row,
    share: row.count / row.total,
  }));
  const labels = Object.entries(MEASURE_LABELS).map(([measure, label]) => [
    measure,
    `Each gender’s share of ${label.toLowerCase()}`,
  ]);
  labels.push(
    ...Object.keys(SENTIMENT_LABELS).map((sentiment) => [
      sentiment,
      `Share of each gender’s sentences that are ${sentiment}`,
    ]),
  );
  const onchange = (event) => {
    trendMeasure = event.target.value;
    updateView({});
  };
  const picker = createElement(
    "select",
    { id: "measure", autocomplete: "off", "aria-label": "Measure", onchange },
    labels.map(([value, label]) => createElement("option", { value }, label)),
  );
  picker.value = trendMeasure;
  if (!shares.length) return [heading, picker, renderEmptyState("The dated pages have none of these.")];

  const genders = Object.keys(GENDER_LABELS).filter((gender) => shares.some((row) => row.gender === gender));
  const sharesByKey = new Map(shares.map((row) => [`${getMonthIndex(row.month)} ${row.gender}`, row]));
  const steps = [...new Set(shares.map((row) => getMonthIndex(row.month)))].sort((first, second) => first - second);
  const getPoint = (step, gender) =>
    sharesByKey.get(`${step} ${gender}`) ?? (trendMeasure in MEASURE_LABELS ? { share: 0 } : undefined);
  const renderPoint = (row) => (row?.total ? renderShareCell(row) : row ? "none" : "–");
  const columns = [
    ["Period", formatStep],
    ...genders.map((gender) => [renderLegendKey(gender), (step) => renderPoint(getPoint(step, gender)), "number"]),
  ];
  const chart = createElement("div.chart", { role: "img", "aria-label": "A chart of the figures in the table below" });
  drawTrend(chart, steps, genders, getPoint);
  return [
    heading,
    picker,
    chart,
    createElement(
      "p.legend",
      genders.map((gender) => renderLegendKey(gender)),
    ),
    createElement(
      "details",
      createElement("summary", "The figures"),
      renderTable({ title: picker.selectedOptions[0].text, name: "trend", items: steps, csv: shares, columns }),
    ),
  ];
}

function drawTrend(target, steps, genders, getPoint) {
  const getColor = (gender) => getComputedStyle(document.documentElement).getPropertyValue(`--${gender}`).trim();
  const getValues = (gender, field) => steps.map((step) => getPoint(step, gender)?.[field] ?? null);
  const series = [{}];
  const columns = [steps];
  const bands = [];
  for (const gender of genders) {
    const stroke = getColor(gender);
    series.push({
      stroke,
      width: 2,
      dash: gender === "female" ? [] : gender === "male" ? [8, 3] : [2, 3],
      points: { size: 5, fill: stroke },
    });
    columns.push(getValues(gender, "share"));
    if (!BINARY_GENDERS.includes(gender)) continue;
    bands.push({ series: [series.length, series.length + 1], fill: `${stroke}22` });
    series.push(...[0, 1].map(() => ({ stroke: "transparent", points: { show: false } })));
    columns.push(getValues(gender, "high"), getValues(gender, "low"));
  }
  const incrs = [1, 3, 6, 12, 24, 60, 120, 600, 6000].filter((months) => months >= data.stepMonths);
  const grid = { stroke: "#eeecf1", width: 1 };
  const options = {
    width: getTrendWidth(),
    height: TREND_HEIGHT,
    padding: [10, 30, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: { range: [0, 1] } },
    axes: [
      { incrs, grid, space: 75, values: (_, ticks) => ticks.map(formatStep) },
      { incrs: [0.25], grid, values: (_, ticks) => ticks.map(formatPercent) },
    ],
    series,
    bands,
  };
  trendChart = new uPlot(options, columns, target);
}

const getTrendWidth = () => document.getElementById("trend").clientWidth;
const PRINT_WIDTH = 680;
const resizeTrend = (width) => trendChart?.batch(() => trendChart.setSize({ width, height: TREND_HEIGHT }));
addEventListener("resize", () => resizeTrend(getTrendWidth()));
addEventListener("beforeprint", () => resizeTrend(PRINT_WIDTH));
addEventListener("afterprint", () => resizeTrend(getTrendWidth()));

sectionRenderers.trend = renderTrendSection;
