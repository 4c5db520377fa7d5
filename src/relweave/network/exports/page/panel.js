// The panel of evidence. Text from documents only ever enters the page as text nodes.
"use strict";

const CONTEXT = 400;
const PAGE = 20;
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const faint = (text, tag = "span") => element(tag, { className: "faint" }, text);
const dot = (cls) => element("span", { className: "dot", style: `background:${colourOf.get(cls)}`, title: cls });

/** A list that grows by a page at a click, so that a hub with thousands of mentions stays quick. */
function paged(items, render, first = PAGE) {
  const list = element("div");
  const more = element("button", { className: "action", onclick: () => show(5 * PAGE) });
  let shown = 0;
  function show(count) {
    list.append(...items.slice(shown, (shown += count)).map(render));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  show(first);
  return element("div", {}, list, more);
}

function nodeRow(node, count, onclick, before) {
  return element(
    "button", { className: "row", onclick, title: node.owner ? `In ${node.owner}` : "" },
    before && faint(before), dot(node.cls), element("span", {}, node.label),
    element("span", { className: "count" }, count),
  );
}

/** The sentences with the spans, or the whole document, with each span marked. */
function quotation({ source, spans }, classes, whole) {
  const marks = spans.map(([start, end], index) => ({ start, end, cls: classes[index] }));
  const first = Math.min(...marks.map((mark) => mark.start));
  const last = Math.max(...marks.map((mark) => mark.end));
  const opening = whole ? 0 : source.sentences.findLast((start) => start <= first);
  const closing = (whole ? undefined : source.sentences.find((start) => start >= last)) ?? Infinity;
  const reach = whole ? Infinity : CONTEXT;
  const [from, to] = [Math.max(opening, first - reach), Math.min(closing, last + reach)];
  const cuts = [...new Set([from, to, ...spans.flat()])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, index) => {
    const text = excerpt(source, cuts[index], end);
    const mark = marks.findLast((each) => each.start <= cuts[index] && end <= each.end);
    return mark ? element("mark", { style: `background:${colourOf.get(mark.cls)}40` }, text) : text;
  });
  const goesOn = excerpt(source, to, Math.min(closing, to + 1)) !== "";
  return element("blockquote", {}, from > opening && "\u2026", ...pieces, goesOn && "\u2026");
}

function evidenceCard(statement, classes) {
  const { source, spans, score } = statement;
  const about = [source.date, source.title ?? source.name, score != null && `score ${score.toFixed(2)}`];
  const card = element("div", { className: "evidence" }, quotation(statement, classes, false));
  const toggle = () => card.firstChild.replaceWith(quotation(statement, classes, card.classList.toggle("whole")));
  const title = `${source.name}, at ${spans.map((span) => span.join("-")).join(" and ")}. Click for the whole text.`;
  card.append(element("button", { className: "link", onclick: toggle, title }, about.filter(Boolean).join(" \u00b7 ")));
  return card;
}

function overviewPanel(view, actions) {
  return [
    element("h3", {}, `${counted(nodes.length, "node")}, ${counted(edges.length, "tie")}`),
    faint("Click a node or a tie to read its sentences. Double-click a node to see its neighbourhood. Unnamed nodes are hollow.", "p"),
    element("h2", {}, "By weighted degree"),
    paged(view.ranked, (node) => nodeRow(node, number(view.degree(node)), () => actions.focus(node))),
  ];
}

function nodePanel(node, view, actions) {
  const mentions = node.mentions.filter(view.inTime);
  const ties = strongestTies(view, node);
  const tieRow = (tie) => {
    const arrow = tie.edge.symmetric ? "\u2194" : tie.edge.source === node ? "\u2192" : "\u2190";
    const select = () => actions.select(tie.edge);
    return nodeRow(otherEnd(tie, node), number(tie.weight), select, `${spoken(tie.edge.relation)} ${arrow}`);
  };
  const documents = new Set(mentions.map((mention) => mention.source)).size;
  return [
    element("h3", {}, dot(node.cls), " ", node.label),
    faint(`${node.named ? "Named" : "Unnamed"} ${node.cls} \u00b7 ${counted(mentions.length, "mention")} in ${counted(documents, "document")}`, "p"),
    node.aliases.length && faint(`Also written: ${node.aliases.join("; ")}`, "p"),
    !view.ties.has(node) && element("p", {}, "The filters hide this node."),
    element("button", { className: "action", onclick: () => actions.focus(node) }, "Show its neighbourhood"),
    ties.length && element("h2", {}, counted(ties.length, "tie")),
    paged(ties, tieRow, 8),
    element("h2", {}, "Sentences"),
    paged(mentions, (mention) => evidenceCard(mention, [node.cls])),
  ];
}

function edgePanel(edge, view, actions) {
  const evidence = [...(view.byEdge.get(edge)?.evidence ?? [])].sort((a, b) => (b.score ?? 1) - (a.score ?? 1));
  const end = (node) =>
    element("h3", {}, element("button", { className: "link", onclick: () => actions.select(node) }, dot(node.cls), " ", node.label));
  return [
    end(edge.source),
    element("p", {}, `${edge.symmetric ? "\u2195" : "\u2193"} ${spoken(edge.relation)}`),
    end(edge.target),
    faint(`Weight ${number(evidence.length)} \u00b7 ${edge.network} network`, "p"),
    !evidence.length && element("p", {}, "The filters hide this tie."),
    element("h2", {}, "Evidence"),
    paged(evidence, (statement) => evidenceCard(statement, [edge.source.cls, edge.target.cls])),
  ];
}

function showPanel(selected, view, actions) {
  const parts = !selected ? overviewPanel(view, actions) : (selected.evidence ? edgePanel : nodePanel)(selected, view, actions);
  const panel = document.getElementById("panel");
  panel.replaceChildren(...parts.filter(Boolean));
  panel.scrollTop = 0;
}
