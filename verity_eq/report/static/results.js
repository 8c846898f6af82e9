// Labels, values and verdicts of the tests in `findings`.
const isAdjectiveTest = (test) => !Object.hasOwn(data.wordings, test.measure);
const getMeasureLabel = ({ measure }) =>
  measure === "vocabulary" ? "overall wording" : getThemeLabel(measure.slice("theme:".length));
const formatValue = (value, measure) =>
  measure === "quote_length" ? formatCount(Math.round(value), "word") : formatPercent(value);
const formatGap = (gap, measure) => formatValue(gap, measure).replace("%", " points");

function renderTestResult(test) {
  if (!test) return createElement("span.verdict.too-few", "Too few to test");
  const notes =
    test.verdict === "differs"
      ? [test.fragile && "Fragile", test.rests_on && `Rests on ${test.rests_on}`]
      : [
          test.measure !== "vocabulary" &&
            test.detectable_difference !== null &&
            `May miss a gap under ${formatGap(test.detectable_difference, test.measure)}`,
        ];
  return [renderVerdict(test.verdict), renderNotes(notes)];
}
