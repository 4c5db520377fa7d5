// The drawing, by vis-network.
"use strict";

const FONT = getComputedStyle(document.body).fontFamily;
const LABELLED_TIES = 40;
const drawnNodes = new vis.DataSet();
const drawnEdges = new vis.DataSet();
const drawing = new vis.Network(
  document.getElementById("canvas"),
  { nodes: drawnNodes, edges: drawnEdges },
  {
    physics: false,
    layout: { improvedLayout: false },
    interaction: { hover: true, tooltipDelay: 150, selectConnectedEdges: false },
    nodes: { shape: "dot", borderWidth: 2, chosen: false, font: { face: FONT, strokeWidth: 4, vadjust: -3 } },
    edges: {
      chosen: false,
      arrowStrikethrough: false,
      font: { face: FONT, size: 10, color: "#55606f", strokeWidth: 4, align: "middle" },
    },
  },
);
const ruler = document.createElement("canvas").getContext("2d");
const places = new Map();

const spoken = (relation) => relation.replaceAll("_", " ");

function shortened(label) {
  const letters = Array.from(label);
  return letters.length > 30 ? `${letters.slice(0, 28).join("")}\u2026` : label;
}

/** A node's area grows with its weighted degree. */
function draw(view, chosen, ties) {
  const most = Math.max(4, ...[...chosen].map(view.degree));
  const boxes = new Map([...chosen].map((node) => {
    const share = Math.sqrt(view.degree(node) / most);
    const [size, letters, label] = [4 + 19 * share, 11.5 + 4 * share, shortened(node.label)];
    ruler.font = `${letters}px ${FONT}`;
    const width = Math.max(2 * size, ruler.measureText(label).width) + 12;
    return [node, { size, letters, label, width, height: 2 * size + letters + 14, unit: places.get(node) }];
  }));
  const { clientWidth, clientHeight } = document.getElementById("canvas");
  const links = ties.map(({ edge }) => [boxes.get(edge.source), boxes.get(edge.target)]);
  layOut([...boxes.values()], links, Math.max(300, clientWidth), Math.max(300, clientHeight));
  places.clear();
  for (const [node, box] of boxes) places.set(node, box.unit);

  drawnEdges.clear();
  drawnNodes.clear();
  drawnNodes.add([...boxes].map(([node, { x, y, size, letters, label }]) => ({
    id: node.id, x, y, size, label, font: { size: letters }, title: `${node.label} (${node.cls})`,
  })));
  const parallel = new Map();
  drawnEdges.add(ties.map(({ edge, weight }) => {
    const [from, to] = [edge.source.id, edge.target.id];
    const pair = from < to ? `${from} ${to}` : `${to} ${from}`;
    const rank = parallel.get(pair) ?? 0;
    parallel.set(pair, rank + 1);
    const type = (rank % 2 === 1) === from < to ? "curvedCW" : "curvedCCW";
    return {
      id: edge.id, from, to,
      width: Math.min(6, 1 + 0.8 * Math.log2(weight)),
      dashes: edge.relation === raw.coOccurs && [3, 4],
      arrows: { to: { enabled: !edge.symmetric, scaleFactor: 0.5 } },
      smooth: { enabled: rank > 0, type, roundness: 0.17 * Math.ceil(rank / 2) },
      title: `${edge.source.label} \u2014 ${spoken(edge.relation)} \u2014 ${edge.target.label} (${weight})`,
    };
  }));
}

/** The chosen node or edge, with what it touches, stands out from the rest. */
function emphasise(selected) {
  const shown = drawnEdges.getIds().map((id) => edges[id]);
  const lit = new Set(shown.filter((edge) => [edge, edge.source, edge.target].includes(selected)));
  const near = new Set([selected, ...[...lit].flatMap((edge) => [edge.source, edge.target])]);
  const fades = lit.size > 0 && !selected.evidence;
  drawnNodes.update(drawnNodes.get().map(({ id, font }) => {
    const node = nodes[id], faded = fades && !near.has(node);
    const isMarked = node === selected || (near.has(node) && !fades);
    const colour = colourOf.get(node.cls);
    return {
      id,
      color: { background: node.named ? colour : "#ffffff", border: isMarked ? "#1d2530" : colour },
      opacity: faded ? 0.3 : 1,
      font: { ...font, color: faded ? "#a3abb6" : "#1d2530" },
    };
  }));
  drawnEdges.update(shown.map((edge) => {
    const isLabelled = lit.has(edge) ? lit.size <= LABELLED_TIES : !fades && shown.length <= LABELLED_TIES;
    return {
      id: edge.id,
      label: isLabelled ? spoken(edge.relation) : " ",
      color: { color: lit.has(edge) ? "#4a5666" : fades ? "#dadfe6" : "#b6bec9", inherit: false },
    };
  }));
}

/** The whole drawing with its labels, and never larger than life. */
function fitDrawing() {
  drawing.setSize("100%", "100%");
  drawing.redraw();
  drawing.fit({ maxZoomLevel: 1.15 });
}
