// Decides what each box says and where it stands. Rows flow upwards, to the result at the top.

const PADDING = 8;
const LINE = 14;
const ROW_GAP = 26;

/** The lines under a node's title, each with its style. */
function boxLines(node, width) {
  const inner = width - 2 * PADDING;
  const figures = [formatRows(node) && `${formatRows(node)} ${node.rows === 1 ? "row" : "rows"}`, node.cost !== node.rows && formatCost(node)];
  const flag = node.badge || node.warnings[0] || "";
  return [
    { style: "text", text: clip(node.text, inner) },
    { style: "figures", text: figures.filter(Boolean).join(" · "), label: node.label },
    ...wrap(node.remark, inner, 7, "italic 11px").map((text) => ({ style: "remark", text })),
    { style: "flag", text: flag && clip(`▲ ${flag}`, inner, "600 11px") },
  ].filter((line) => line.text || line.label);
}

/**
 * Places the nodes that `shown` accepts, and joins each to the nearest shown nodes beneath it.
 * A node with several readers hangs under the lowest of them, so that every edge points up.
 */
function layOut(nodes, shown) {
  const width = nodes.some((node) => node.remark) ? 270 : 200;
  const boxes = new Map();
  const sources = new Map();
  const edges = [];
  for (const node of nodes) {
    const inputs = node.inputs.flatMap(({ index, role }) =>
      sources.get(nodes[index]).map((edge) => ({ from: edge.from, role: role || edge.role })));
    if (shown(node)) {
      const lines = boxLines(node, width);
      const box = { node, lines, width, height: 25 + LINE * lines.length, inputs, depth: 0 };
      boxes.set(node, box);
      edges.push(...inputs.map((edge) => ({ ...edge, to: box })));
    }
    sources.set(node, shown(node) ? [{ from: boxes.get(node), role: "" }] : inputs);
  }

  const all = [...boxes.values()].reverse();
  for (const box of all) {
    for (const { from } of box.inputs) {
      if (from.depth <= box.depth) Object.assign(from, { depth: box.depth + 1, reader: box });
    }
  }
  const top = { inputs: all.filter((box) => !box.reader).reverse().map((from) => ({ from })) };
  const children = (box) =>
    [...new Set(box.inputs.map((edge) => edge.from))].filter((from) => (from.reader ?? top) === box);
  const tree = d3.tree().nodeSize([width + 26, 1]).separation(() => 1)(d3.hierarchy(top, children));
  tree.each((place) => { place.data.x = place.x; });

  let y = 0;
  for (const [, row] of d3.sort(d3.group(all, (box) => box.depth), ([depth]) => depth)) {
    row.forEach((box) => { box.y = y; });
    y += d3.max(row, (box) => box.height) + ROW_GAP * (row.some((box) => box.inputs.length > 1) ? 1.7 : 1);
  }
  const [left = 0, right = 0] = d3.extent(all, (box) => box.x);
  return { boxes: all, edges, left: left - width / 2, width: right - left + width, height: y };
}
