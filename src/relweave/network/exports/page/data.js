// The network, what the filters leave of it, and the part of that which is worth drawing.
"use strict";

const raw = JSON.parse(document.getElementById("data").textContent);
const colourOf = new Map(raw.classes);
const periods = raw.periods;
const periodNumbers = new Map(periods.map((period, number) => [period, number]));
const sources = raw.sources.map(([name, title, date, period, text, sentences]) => ({
  name, title, date, text, sentences, period: periodNumbers.get(period) ?? 0,
}));
const nodes = raw.nodes.map(([label, cls, named, owner, aliases, mentions], id) => ({
  id, label, cls, named, owner, aliases,
  mentions: mentions.map(([source, start, end]) => ({ source: sources[source], spans: [[start, end]] })),
}));
const edges = raw.edges.map(([source, target, relation, symmetric, network, evidence], id) => ({
  id, source: nodes[source], target: nodes[target], relation, symmetric, network,
  evidence: evidence.map(([source, a, b, c, d, score]) => ({
    source: sources[source], spans: [[a, b], [c, d]], score,
  })),
}));

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** Offsets count code points, and JavaScript's strings count UTF-16 units. */
function excerpt(source, start, end) {
  source.points ??= /[\ud800-\udbff]/.test(source.text) ? Array.from(source.text) : source.text;
  const piece = source.points.slice(start, end);
  return Array.isArray(piece) ? piece.join("") : piece;
}

/** `ties` maps each node that passes to its ties: an edge, with the evidence that passes. */
function applyFilters(filters) {
  const inTime = ({ source }) => source.period >= filters.from && source.period <= filters.to;
  const passes = (node) =>
    filters.classes.has(node.cls) && (node.named || !filters.named) && node.mentions.some(inTime);
  const ties = new Map(nodes.filter(passes).map((node) => [node, []]));
  const degrees = new Map();
  const byEdge = new Map();
  for (const edge of edges) {
    if (!filters.relations.has(edge.relation) || !ties.has(edge.source) || !ties.has(edge.target)) continue;
    const evidence = edge.evidence.filter((each) => inTime(each) && (each.score ?? 1) >= filters.score);
    if (evidence.length < filters.weight) continue;
    const tie = { edge, evidence, weight: evidence.length };
    byEdge.set(edge, tie);
    for (const node of [edge.source, edge.target]) {
      ties.get(node).push(tie);
      degrees.set(node, (degrees.get(node) ?? 0) + tie.weight);
    }
  }
  const degree = (node) => degrees.get(node) ?? 0;
  const ranked = [...ties.keys()].sort((a, b) => degree(b) - degree(a) || b.mentions.length - a.mentions.length);
  return { ties, byEdge, degree, ranked, inTime };
}

const otherEnd = ({ edge }, node) => (edge.source === node ? edge.target : edge.source);

function strongestTies(view, node) {
  const fame = (tie) => view.degree(otherEnd(tie, node));
  return [...(view.ties.get(node) ?? [])].sort((a, b) => b.weight - a.weight || fame(b) - fame(a));
}

/**
 * Grows from the most central node. A node counts for more with each tie to those already chosen,
 * so the picture hangs together. Nodes without ties come only if all fit.
 */
function mostCentral(view, limit) {
  if (view.ranked.length <= limit || !view.byEdge.size) return new Set(view.ranked.slice(0, limit));
  const candidates = new Set(view.ranked.slice(0, 20 * limit).filter(view.degree));
  const chosen = new Set();
  const links = new Map();
  const merit = (node) => view.degree(node) * (links.has(node) ? Math.sqrt(links.get(node)) : 0.3);
  function choose(node) {
    chosen.add(node);
    candidates.delete(node);
    const neighbours = new Set(view.ties.get(node).map((tie) => otherEnd(tie, node)));
    for (const other of neighbours) links.set(other, (links.get(other) ?? 0) + 1);
  }
  while (chosen.size < limit && candidates.size) {
    const best = [...candidates].reduce((one, other) => (merit(other) > merit(one) ? other : one));
    if (!links.has(best)) {
      if (chosen.size + 2 > limit) break;
      choose(otherEnd(strongestTies(view, best)[0], best));
    }
    choose(best);
  }
  return chosen;
}

/** A node and its neighbours, and theirs while the picture is nearly empty. */
function neighbourhood(view, centre, limit) {
  const chosen = new Set([centre]);
  const addAround = (node, most) => {
    for (const tie of strongestTies(view, node)) if (chosen.size < most) chosen.add(otherEnd(tie, node));
  };
  addAround(centre, limit);
  for (const node of [...chosen]) addAround(node, Math.min(limit, 20, chosen.size + 5));
  return chosen;
}

/** The centre's ties, those that hold the nodes together, and the strongest up to two a node. */
function tiesAmong(view, chosen, centre) {
  const all = [...new Set([...chosen].flatMap((node) => view.ties.get(node) ?? []))]
    .filter(({ edge }) => chosen.has(edge.source) && chosen.has(edge.target));
  const isCentral = ({ edge }) => edge.source === centre || edge.target === centre;
  all.sort((a, b) => isCentral(b) - isCentral(a) || b.weight - a.weight);
  const parents = new Map();
  const root = (node) => (parents.has(node) ? root(parents.get(node)) : node);
  const kept = new Set();
  for (const tie of all) {
    const [one, other] = [root(tie.edge.source), root(tie.edge.target)];
    if (one !== other) parents.set(one, other);
    if (one !== other || isCentral(tie)) kept.add(tie);
  }
  for (const tie of all) if (kept.size < Math.max(60, 2 * chosen.size)) kept.add(tie);
  return [...kept];
}

/** Names that start with the query come before those that hold it, and central before others. */
function search(view, query) {
  const wanted = fold(query.trim());
  const found = nodes.filter((node) => {
    node.folded ??= `\n${fold([node.label, ...node.aliases].join("\n"))}\n`;
    return node.folded.includes(wanted);
  });
  const fit = (node) => node.folded.includes(`\n${wanted}\n`) + (node.folded.includes(`\n${wanted}`) || node.folded.includes(` ${wanted}`));
  return found.sort((a, b) => fit(b) - fit(a) || view.degree(b) - view.degree(a) || b.mentions.length - a.mentions.length);
}
