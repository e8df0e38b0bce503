// Puts the page together and wires its controls.

/** A diagram with more nodes than this starts without its plumbing. */
const SMALL = 12;

/** Plumbing that takes more than this part of the time is always shown. */
const NOTABLE_SHARE = 0.05;

const data = JSON.parse(document.getElementById("data").textContent);
document.title = data.title;
const nodes = data.diagrams.flatMap((diagram) => diagram.nodes);
const search = document.getElementById("search");
const plumbing = document.getElementById("plumbing");
const scales = {
  width: d3.scaleSqrt([0, Math.max(1, d3.max(nodes, (node) => node.rows) ?? 0)], [1.5, 30]),
  shade: d3.scaleLinear([0, Math.max(1e-9, d3.max(nodes, (node) => node.cost) ?? 0)], ["white", "#ffa452"]),
};
const graphs = data.diagrams.map((diagram) => new Graph(diagram, scales, select));
let selected = null;
let matches = null;

function redraw() {
  for (const graph of graphs) {
    const time = d3.sum(graph.diagram.nodes, (node) => (node.measured ? node.cost : 0));
    graph.draw((node) => plumbing.checked || !node.minor || node === selected || matches?.includes(node)
      || node.warnings.length > 0 || (node.measured && node.cost > NOTABLE_SHARE * time));
    graph.mark(selected, matches);
  }
}

function select(node) {
  selected = node;
  graphs.forEach((graph) => graph.mark(selected, matches));
  if (node) showNode(node, () => select(null));
  else d3.select("#details").selectChildren().remove();
}

function goTo(node) {
  select(node);
  redraw();
  graphs.forEach((graph) => graph.center(node));
}

/** Fits all panes at one scale, so that their sizes compare. */
function fit() {
  const scale = d3.min(graphs, (graph) => graph.fittingScale());
  graphs.forEach((graph) => graph.fit(scale));
}

function find() {
  const wanted = search.value.trim().toLowerCase();
  const holds = (node) =>
    [node.label, node.title, node.text, node.remark, node.group, node.badge, ...node.warnings, ...node.details.map(([, value]) => value)]
      .some((text) => text.toLowerCase().includes(wanted));
  matches = wanted ? data.diagrams.flatMap((diagram) => diagram.nodes.filter(holds).reverse()) : null;
  d3.select("#matches").text(matches ? `${matches.length} found` : "");
  redraw();
  fit();
}

function nextMatch(step) {
  if (!matches?.length) return;
  const at = (Math.max(matches.indexOf(selected), step < 0 ? 0 : -1) + step + matches.length) % matches.length;
  d3.select("#matches").text(`${at + 1} of ${matches.length}`);
  goTo(matches[at]);
}

function showTrials() {
  if (!data.tuning) return;
  drawTrials(data.tuning.trials, graphs.length === 0, (trial) => {
    select(null);
    showTrial(trial, () => select(null));
  });
}

function showLegend() {
  const has = (test) => nodes.some(test);
  const entries = [
    [has((node) => node.rows >= 0), "Edge width: rows"],
    [has((node) => node.cost > 0), has((node) => node.measured) ? "Orange: time" : "Orange: estimated cost"],
    [has((node) => node.group), `Background: ${has((node) => node.group.startsWith("fragment")) ? "fragment" : "group"}`],
    [has(isFlagged), "▲ finding or bad estimate", "warning"],
    [has((node) => node.change === "removed"), "− removed", "removed"],
    [has((node) => node.change === "added"), "+ added", "added"],
  ];
  d3.select("#legend").selectAll("span").data(entries.filter(([present]) => present)).join("span")
    .attr("class", ([, , style]) => style).text(([, text]) => text);
}

d3.select("h1").text(data.title);
d3.selectAll("#tools, #graphs, #legend").property("hidden", graphs.length === 0);
plumbing.parentElement.hidden = !nodes.some((node) => node.minor);
const changed = nodes.filter((node) => node.change);
plumbing.checked = data.diagrams.every((diagram) => diagram.nodes.length <= SMALL)
  || (changed.length > 0 && changed.every((node) => node.minor));

d3.select(plumbing).on("change", () => { redraw(); fit(); });
d3.select(search).on("input", find)
  .on("keydown", (event) => { if (event.key === "Enter") nextMatch(event.shiftKey ? -1 : 1); });
d3.select("#fit").on("click", fit);
d3.select("#zoom-in").on("click", () => graphs.forEach((graph) => graph.zoomBy(1.5)));
d3.select("#zoom-out").on("click", () => graphs.forEach((graph) => graph.zoomBy(1 / 1.5)));
d3.select(window).on("resize", showTrials).on("keydown", (event) => {
  if (event.key === "Escape") select(null);
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

showOverview(data, goTo);
showLegend();
showTrials();
redraw();
fit();
