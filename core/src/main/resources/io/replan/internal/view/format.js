// Numbers and text for people to read.

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const ruler = document.createElement("canvas").getContext("2d");

function formatTime(seconds) {
  return seconds < 1 ? `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${seconds.toFixed(2)} s`;
}

function formatRows(node) {
  return node.rows < 0 ? "" : (node.measured ? "" : "~") + compact.format(node.rows);
}

function formatCost(node) {
  if (node.cost < 0) return "";
  return node.measured ? formatTime(node.cost) : `cost ${compact.format(node.cost)}`;
}

function textWidth(text, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

/** The text on one line, cut to a width in pixels. */
function clip(text, width, font = "11px") {
  const letters = [...text.slice(0, 120).replace(/\s+/g, " ")];
  if (textWidth(letters.join(""), font) <= width) return letters.join("");
  while (letters.length && textWidth(`${letters.join("")}…`, font) > width) letters.pop();
  return `${letters.join("")}…`;
}

/** The text broken between words into at most so many lines. */
function wrap(text, width, most, font = "11px") {
  const lines = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length === most || (lines.length && textWidth(longer, font) <= width)) {
      lines[lines.length - 1] = longer;
    } else {
      lines.push(word);
    }
  }
  return lines.map((line) => clip(line, width, font));
}
