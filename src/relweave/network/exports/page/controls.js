// The search, the filters and the time slider, and what a click on the drawing does.
"use strict";

const byId = (id) => document.getElementById(id);
const state = { view: null, centre: null, selected: null };

const actions = {
  select(selected) {
    state.selected = selected;
    emphasise(selected);
    showPanel(selected, state.view, actions);
  },
  focus(node) {
    state.centre = state.selected = node;
    byId("results").hidden = true;
    places.clear();
    refresh();
  },
};

function tally(items, key) {
  const counts = new Map();
  for (const item of items) counts.set(key(item), (counts.get(key(item)) ?? 0) + 1);
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
}

/** Fills a list with check boxes, and gives a function that reads them. */
function checkList(id, counts, { isOn = () => true, marker = () => null }) {
  const boxes = new Map([...counts].map(([name, count]) => {
    const box = element("input", { type: "checkbox", checked: isOn(name), value: name, onchange: refresh });
    const label = element("span", { className: "name" }, spoken(name));
    const total = element("span", { className: "count" }, number(count));
    byId(id).append(element("label", { className: "choice" }, box, marker(name), label, total));
    return [name, box];
  }));
  return () => new Set([...boxes].filter(([, box]) => box.checked).map(([name]) => name));
}

const relationCounts = tally(edges, (edge) => edge.relation);
const chosenClasses = checkList("classes", tally(nodes, (node) => node.cls), { marker: dot });
const chosenRelations = checkList("relations", relationCounts, {
  isOn: (relation) => relation !== raw.coOccurs || relationCounts.size === 1,
});

function readFilters() {
  const [weight, score, limit, ...ends] = ["weight", "score", "limit", "from", "to"].map((id) => +byId(id).value);
  const [from, to] = [Math.min(...ends), Math.max(...ends)];
  const [classes, relations, named] = [chosenClasses(), chosenRelations(), byId("named").checked];
  return { classes, relations, named, weight, score, limit, from, to };
}

function showValues({ weight, score, limit, from, to }) {
  byId("weight-value").textContent = weight;
  byId("score-value").textContent = score.toFixed(2);
  byId("limit-value").textContent = limit;
  byId("period").textContent = from === to ? periods[from] : `${periods[from]} to ${periods[to]}`;
  [...byId("bars").children].forEach((bar, at) => bar.classList.toggle("within", from <= at && at <= to));
}

function refresh() {
  const filters = readFilters();
  const view = (state.view = applyFilters(filters));
  const { centre } = state;
  const chosen = centre ? neighbourhood(view, centre, filters.limit) : mostCentral(view, filters.limit);
  const ties = tiesAmong(view, chosen, centre);
  byId("overview").hidden = !centre;
  byId("status").textContent =
    `${centre ? `Around ${shortened(centre.label)}` : "Showing"}${centre ? ":" : ""} ${number(chosen.size)} of ` +
    `${counted(Math.max(view.ranked.length, chosen.size), "node")} and ${number(ties.length)} of ${counted(view.byEdge.size, "tie")}`;
  showValues(filters);
  draw(view, chosen, ties);
  actions.select(state.selected);
  fitDrawing();
}

function showPeriods(from, to) {
  [byId("from").value, byId("to").value] = [from, to];
  refresh();
}

function setUpTime() {
  byId("time").hidden = !periods.length;
  byId("from").max = byId("to").max = Math.max(0, periods.length - 1);
  byId("to").value = byId("to").max;
  byId("track").style.setProperty("--inset", `calc(50% / ${periods.length} - 8px)`);
  const documents = tally(sources, (source) => source.period);
  const most = Math.max(...documents.values());
  byId("bars").append(...periods.map((period, at) => element("button", {
    title: `${period}: ${counted(documents.get(at), "document")}`,
    style: `--height:${Math.max(6, (100 * documents.get(at)) / most)}%`,
    onclick: () => showPeriods(at, at),
  })));
  byId("all-periods").onclick = () => showPeriods(0, periods.length - 1);
}

function setUpSearch() {
  const [box, results] = [byId("search"), byId("results")];
  box.oninput = box.onfocus = () => {
    results.hidden = !box.value.trim();
    const found = results.hidden ? [] : search(state.view, box.value);
    const row = (node) => nodeRow(node, counted(node.mentions.length, "mention"), () => actions.focus(node));
    results.replaceChildren(found.length ? paged(found, row, 12) : faint("No name has that in it.", "p"));
  };
  box.addEventListener("keydown", ({ key }) => key === "Enter" && results.querySelector(".row")?.click());
  addEventListener("pointerdown", ({ target }) => (results.hidden ||= !byId("finder").contains(target)));
}

function setUpSliders() {
  byId("weight").max = Math.min(50, edges.reduce((most, edge) => Math.max(most, edge.evidence.length), 1));
  byId("score-control").hidden = !edges.some((edge) => edge.evidence.some((each) => each.score != null));
  let pending;
  for (const id of ["weight", "score", "limit", "from", "to", "named"]) {
    byId(id).oninput = () => {
      showValues(readFilters());
      clearTimeout(pending);
      pending = setTimeout(refresh, +byId("limit").value > 100 ? 200 : 0); // A large layout is slow.
    };
  }
}

drawing.on("click", (hit) => actions.select(nodes[hit.nodes[0]] ?? edges[hit.edges[0]] ?? null));
drawing.on("doubleClick", (hit) => hit.nodes.length && actions.focus(nodes[hit.nodes[0]]));
for (const [event, cursor] of Object.entries({ hoverNode: "pointer", hoverEdge: "pointer", blurNode: "", blurEdge: "" })) {
  drawing.on(event, () => (byId("canvas").style.cursor = cursor));
}
byId("overview").onclick = () => actions.focus(null);
setUpTime();
setUpSearch();
setUpSliders();
refresh();
