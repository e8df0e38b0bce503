// The panel at the side: an overview, and above it the details of what was clicked.

function addCopyable(parent, title, text) {
  const button = parent.append("h2").text(title).append("button").attr("class", "copy").text("Copy");
  const block = parent.append("pre").text(text);
  button.on("click", async () => {
    getSelection().selectAllChildren(block.node());
    try {
      await navigator.clipboard.writeText(text);
      button.text("Copied");
    } catch {
      button.text("Selected: press Ctrl+C");
    }
  });
}

function addLinks(parent, title, links, goTo) {
  if (links.length === 0) return;
  parent.append("h2").text(title);
  parent.append("div").selectAll("button").data(links).join("button")
    .attr("class", (link) => `link ${link.style ?? ""}`).text((link) => link.text)
    .on("click", (event, link) => goTo(link.node));
}

function showOverview(data, goTo) {
  const panel = d3.select("#overview");
  const name = (node) => `${node.label} ${node.title}`.trim();
  if (data.notes.length) {
    panel.append("h2").text("Notes");
    panel.append("div").selectAll("p").data(data.notes).join("p").text(String);
  }
  if (data.recipe) addCopyable(panel, "Recipe", data.recipe);
  for (const { title, nodes } of data.diagrams) {
    const heading = (text) => (data.diagrams.length > 1 ? `${title.split(",")[0]}: ${text.toLowerCase()}` : text);
    const total = d3.sum(nodes, (node) => Math.max(0, node.cost));
    const heaviest = d3.sort(nodes.filter((node) => node.cost > 0 && (node.measured || !node.minor)), (node) => -node.cost).slice(0, 5);
    addLinks(panel, heading(nodes.some((node) => node.measured) ? "Most time" : "Highest cost"),
      heaviest.map((node) => ({ node, text: `${Math.round((100 * node.cost) / total)}% · ${name(node)}` })), goTo);
    addLinks(panel, heading("Findings"),
      nodes.flatMap((node) => node.warnings.map((text) => ({ node, style: "warning", text: `${name(node)}: ${text}` }))), goTo);
    addLinks(panel, heading("Bad estimates"),
      nodes.filter((node) => node.badge).map((node) => ({ node, text: `${name(node)}: ${node.badge}` })), goTo);
  }
  if (data.tuning) addCopyable(panel, "SQL", data.tuning.sql);
}

/** Replaces the details, and gives their panel. */
function showDetails(title, paragraphs, warnings, pairs, onClose) {
  const panel = d3.select("#details");
  panel.selectChildren().remove();
  panel.append("h2").text(title).append("button").attr("aria-label", "Close").text("×").on("click", onClose);
  panel.append("div").selectAll("p").data(paragraphs.filter(Boolean)).join("p").text(String);
  panel.append("div").selectAll("p").data(warnings.filter(Boolean)).join("p").attr("class", "warning").text(String);
  const rows = panel.append("dl").selectAll("div").data(pairs.filter(([, value]) => value)).join("div");
  rows.append("dt").text(([name]) => name);
  rows.append("dd").text(([, value]) => value);
  panel.node().parentElement.scrollTo(0, 0);
  return panel;
}

function showNode(node, onClose) {
  showDetails(`${node.label} ${node.title}`, [node.text, node.remark], [node.badge, ...node.warnings],
    [["Change", node.change], ["Part of", node.group], ...node.details], onClose);
}

function showTrial(trial, onClose) {
  const pairs = [["Phase", trial.phase], ["Status", trial.status], ["Time", trial.seconds > 0 && formatTime(trial.seconds)]];
  const panel = showDetails(`Trial ${trial.number}`, [trial.original && "The original", trial.reason], [], pairs, onClose);
  if (!trial.original) addCopyable(panel, "Its recipe", trial.recipe);
}
