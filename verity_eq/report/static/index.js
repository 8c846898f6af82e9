// Search and ordering of the index's publishers. The page is complete without this script.
"use strict";
const MIN_ROWS_FOR_CONTROLS = 5;
const form = document.getElementById("publisher-controls");
const groups = [...document.querySelectorAll(".publishers")].map((section) => ({
  section,
  rows: [...section.querySelectorAll("tbody tr")],
}));

function filterRows() {
  const query = form.elements.search.value.trim().toLowerCase();
  let matchCount = 0;
  for (const { section, rows } of groups) {
    for (const row of rows) {
      row.hidden = !row.querySelector("a").textContent.toLowerCase().includes(query);
      matchCount += !row.hidden;
    }
    section.hidden = rows.every((row) => row.hidden);
  }
  document.getElementById("match-count").textContent = query ? `${matchCount} found` : "";
}

// `rows` is in alphabetical order and the sort is stable, so a column without `data-value` orders by name.
function sortRows() {
  const getValue = (row) => Number(row.cells[form.elements.order.value].dataset.value || -1);
  for (const { section, rows } of groups) {
    section.querySelector("tbody").append(...rows.toSorted((first, second) => getValue(second) - getValue(first)));
  }
}

form.hidden = groups.flatMap((group) => group.rows).length < MIN_ROWS_FOR_CONTROLS;
form.addEventListener("submit", (event) => event.preventDefault());
form.elements.search.addEventListener("input", filterRows);
form.elements.order.addEventListener("change", sortRows);
