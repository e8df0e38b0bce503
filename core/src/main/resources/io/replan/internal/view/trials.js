// The chart of a tuning's trials, and their table.

const TRIAL_COLORS = {
  original: "#475569",
  winner: "#15803d",
  "other candidate": "#6ea2f0",
  "cut off": "#cbd2dd",
  "failed or wrong rows": "#c81e3a",
};

function trialKind(trial) {
  if (trial.status === "failed" || trial.status === "wrong rows") return "failed or wrong rows";
  if (trial.original) return "original";
  if (trial.status !== "finished") return "cut off";
  return trial.winner ? "winner" : "other candidate";
}

/** A cancelled run would have taken longer, which "≥" says. */
function trialTime(trial) {
  if (trial.seconds === 0) return "";
  return (trial.status === "cut off" || trial.status === "interrupted" ? "≥ " : "") + formatTime(trial.seconds);
}

function drawTrials(trials, alone, onSelect) {
  const section = d3.select("#trials").attr("hidden", null).classed("alone", alone);
  section.selectChildren().remove();
  const key = section.append("div").attr("class", "key").selectAll("span").data(Object.keys(TRIAL_COLORS)).join("span");
  key.append("i").style("background", (kind) => TRIAL_COLORS[kind]);
  key.append("span").text(String);

  const height = alone ? 300 : 150;
  const svg = section.append("svg").attr("height", height);
  const width = svg.node().getBoundingClientRect().width;
  const x = d3.scaleBand(trials, [48, Math.min(width, 48 + 90 * trials.length)]).padding(0.2);
  const y = d3.scaleLinear([0, d3.max(trials, (trial) => trial.seconds) || 1], [height - 36, 18]).nice();
  svg.append("g").attr("transform", "translate(46,0)").call(d3.axisLeft(y).ticks(4).tickFormat((s) => `${s} s`));

  const bars = svg.append("g").selectAll("g").data(trials).join("g").attr("class", "trial")
    .attr("transform", (trial) => `translate(${x(trial)},0)`).on("click", (event, trial) => onSelect(trial));
  bars.append("title").text((trial) => `${trial.number}: ${trial.status} ${trialTime(trial)}\n${trial.summary}`);
  bars.append("rect").attr("width", x.bandwidth()).attr("height", height - 18).attr("fill", "transparent");
  bars.append("rect").attr("class", "bar").attr("width", x.bandwidth())
    .attr("y", (trial) => y(trial.seconds) - 1).attr("height", (trial) => y(0) - y(trial.seconds) + 1)
    .attr("fill", (trial) => TRIAL_COLORS[trialKind(trial)])
    .attr("fill-opacity", (trial) => (trial.original && trial.status === "cut off" ? 0.5 : 1));
  bars.append("text").attr("x", x.bandwidth() / 2).attr("y", height - 23)
    .text((trial) => (trial.number % Math.ceil(22 / x.step()) === 0 ? trial.number : ""));
  if (x.step() > 46) {
    bars.append("text").attr("x", x.bandwidth() / 2).attr("y", (trial) => y(trial.seconds) - 5)
      .text((trial) => trialTime(trial) || trial.status);
  }
  const starts = trials.filter((trial, i) => trial.phase !== trials[i - 1]?.phase);
  const room = (i) => (starts[i + 1] ? x(starts[i + 1]) : width) - x(starts[i]);
  svg.append("g").selectAll("text").data(starts).join("text").attr("font-size", 11)
    .attr("x", x).attr("y", height - 7).text((trial, i) => clip(`▸ ${trial.phase}`, room(i)));

  if (alone) drawTrialTable(section, trials, onSelect);
}

function drawTrialTable(section, trials, onSelect) {
  const table = section.append("table");
  table.append("thead").append("tr").selectAll("th").data(["Trial", "Phase", "Status", "Time", "Recipe"]).join("th").text(String);
  table.append("tbody").selectAll("tr").data(trials).join("tr").on("click", (event, trial) => onSelect(trial))
    .selectAll("td").data((trial) => [trial.number, trial.phase, trial.status, trialTime(trial), trial.summary])
    .join("td").text(String);
}
