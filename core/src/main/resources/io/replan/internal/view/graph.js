// Draws one diagram in a pane that pans and zooms.

const GROUP_COLORS = ["#3b82f6", "#14b8a6", "#a855f7", "#64748b", "#84cc16", "#06b6d4", "#ec4899"];

/** Below this scale a box shows only its title, in large letters. */
const FAR = 0.5;

/** The words of a title that are left out from far away. */
const QUALIFIER = /^(partial )?(hash|streaming) (?=.*(join|aggregate|exchange)$)|(?<!hash) exchange$/;

class Graph {
  /** `scales` are shared by all panes; `onSelect` gets a node that was clicked. */
  constructor(diagram, scales, onSelect) {
    Object.assign(this, { diagram, scales, onSelect });
    const pane = d3.select("#graphs").append("div").attr("class", "pane");
    this.count = pane.append("h2").text(diagram.title === document.title ? "" : diagram.title).append("span");
    this.svg = pane.append("svg");
    this.canvas = this.svg.append("g");
    this.zoom = d3.zoom().scaleExtent([0.01, 3]).on("zoom", ({ transform }) => {
      this.canvas.attr("transform", transform).classed("far", transform.k < FAR);
    });
    this.svg.call(this.zoom);
  }

  draw(shown) {
    this.layout = layOut(this.diagram.nodes, shown);
    const total = this.diagram.nodes.length;
    const drawn = this.layout.boxes.length;
    this.count.text(drawn < total ? `${drawn} of ${total} shown` : "");
    this.canvas.selectChildren().remove();
    this.drawGroups();
    this.drawEdges();
    this.drawBoxes();
  }

  static curve({ from, to }) {
    const place = to.inputs.findIndex((edge) => edge.from === from) - (to.inputs.length - 1) / 2;
    const x = to.x + (place * to.width) / (to.inputs.length + 1);
    return d3.linkVertical()({ source: [from.x, from.y], target: [x, to.y + to.height] });
  }

  drawGroups() {
    const color = d3.scaleOrdinal(GROUP_COLORS);
    const layer = this.canvas.append("g").attr("class", "groups");
    layer.selectAll("rect").data(this.layout.boxes.filter((box) => box.node.group)).join("rect")
      .attr("x", (box) => box.x - box.width / 2 - 10).attr("y", (box) => box.y - 10)
      .attr("width", (box) => box.width + 20).attr("height", (box) => box.height + 20)
      .attr("rx", 14).attr("fill", (box) => color(box.node.group));
    const within = this.layout.edges.filter(({ from, to }) => to.node.group && from.node.group === to.node.group);
    layer.selectAll("path").data(within).join("path")
      .attr("d", Graph.curve).attr("stroke", ({ to }) => color(to.node.group));
  }

  drawEdges() {
    const width = ({ from }) => this.scales.width(Math.max(0, from.node.rows));
    const layer = this.canvas.append("g");
    layer.selectAll("path").data(this.layout.edges).join("path")
      .attr("class", "edge").attr("d", Graph.curve).attr("stroke-width", width);
    layer.selectAll("text").data(this.layout.edges.filter((edge) => edge.role)).join("text")
      .attr("class", "edge-label").text((edge) => edge.role)
      .attr("x", (edge) => edge.from.x + width(edge) / 2 + 5).attr("y", ({ from }) => from.y - 5);
  }

  drawBoxes() {
    const signs = { added: "+ ", removed: "− ", "": "" };
    this.boxes = this.canvas.append("g").selectAll("g").data(this.layout.boxes).join("g")
      .attr("class", ({ node }) => `node ${node.change}`)
      .classed("flagged", ({ node }) => isFlagged(node))
      .attr("transform", (box) => `translate(${box.x - box.width / 2},${box.y})`)
      .attr("tabindex", 0).attr("role", "button")
      .on("click", (event, box) => this.onSelect(box.node))
      .on("keydown", (event, box) => { if (event.key === "Enter") this.onSelect(box.node); });
    this.boxes.append("title").text(({ node }) => `${node.title} ${node.text}`);
    this.boxes.append("rect").attr("class", "box").attr("rx", 6)
      .attr("width", (box) => box.width).attr("height", (box) => box.height)
      .attr("fill", ({ node }) => this.scales.shade(Math.max(0, node.cost)));
    this.boxes.append("text").attr("class", "title").attr("x", PADDING).attr("y", 17)
      .text(({ node, width }) => clip(signs[node.change] + node.title, width - 2 * PADDING, "600 13px"));
    this.boxes.append("text").attr("class", "id").attr("x", (box) => box.width - PADDING)
      .attr("y", (box) => 32 + LINE * box.lines.findIndex((line) => line.label))
      .text(({ node }) => node.label);
    this.boxes.append("g").selectAll("text").data((box) => box.lines).join("text")
      .attr("class", (line) => line.style).attr("x", PADDING).attr("y", (line, i) => 32 + i * LINE)
      .text((line) => line.text);
    const headline = ({ node }) => node.title.replace(QUALIFIER, "");
    this.boxes.append("text").attr("class", "headline")
      .attr("x", (box) => box.width / 2).attr("y", (box) => box.height / 2)
      .each(function (box) {
        const size = Math.max(20, Math.min(36, (36 * (box.width - 14)) / textWidth(headline(box), "600 36px")));
        d3.select(this).style("font-size", `${size}px`).text(clip(headline(box), box.width - 6, `600 ${size}px`));
      });
  }

  mark(selected, matches) {
    this.boxes
      .classed("selected", ({ node }) => node === selected)
      .classed("matched", ({ node }) => matches?.includes(node))
      .classed("unmatched", ({ node }) => matches !== null && !matches.includes(node));
  }

  look(x, y, scale) {
    const { width, height } = this.svg.node().getBoundingClientRect();
    this.svg.call(this.zoom.transform, d3.zoomIdentity.translate(width / 2, height / 2).scale(scale).translate(-x, -y));
  }

  fittingScale() {
    const { width, height } = this.svg.node().getBoundingClientRect();
    return Math.min(1.1, width / (this.layout.width + 50), height / (this.layout.height + 30));
  }

  /** Shows the whole diagram, or its top if it does not fit at this scale. */
  fit(scale) {
    const visible = this.svg.node().getBoundingClientRect().height / scale;
    this.look(this.layout.left + this.layout.width / 2, visible / 2 - 20, scale);
  }

  zoomBy(factor) {
    this.svg.call(this.zoom.scaleBy, factor);
  }

  /** Brings a node to the middle, large enough to read, if it is one of this diagram's. */
  center(node) {
    const box = this.layout.boxes.find((other) => other.node === node);
    if (box) this.look(box.x, box.y + box.height / 2, Math.max(0.9, d3.zoomTransform(this.svg.node()).k));
  }
}

function isFlagged(node) {
  return node.badge !== "" || node.warnings.length > 0;
}
