/* A small call graph, drawn from the tables, for an event that Graphviz has drawn no picture of. */

const GRAPH_NODES = 30;
const NODE = { width: 220, height: 44, across: 244, down: 96, letters: 30 };

/**
 * Each function lies below all its callers, but for calls that close a cycle.
 * @param {Row[]} nodes The outermost first.
 * @param {Row[]} arcs
 * @returns {Row[][]}
 */
function graphLayers(nodes, arcs) {
  /** @type {Row[]} */
  const callersFirst = [];
  const seen = new Set();
  /** @param {Row} node */
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    nodes.filter(({ id }) => arcs.some((arc) => arc.caller_id === node.id && arc.callee_id === id)).forEach(visit);
    callersFirst.unshift(node);
  };
  nodes.forEach(visit);
  const depths = new Map();
  /** @type {Row[][]} */
  const layers = [];
  for (const node of callersFirst) {
    const above = arcs.filter((arc) => arc.callee_id === node.id).map((arc) => depths.get(arc.caller_id) ?? -1);
    const depth = Math.max(-1, ...above) + 1;
    depths.set(node.id, depth);
    (layers[depth] ??= []).push(node);
  }
  return layers;
}

/** @typedef {{x: number, y: number}} Point The middle of a node's top. */

/**
 * @param {Row} node
 * @param {Point} at
 */
function nodeShape(node, { x, y }) {
  const name = briefName(node.name);
  const inclusive =
    node.inclusive_percent === null ? '' : `${estimateMark(node, 'inclusive')}${percentText(node.inclusive_percent)}, `;
  const heat = Math.sqrt(Math.min(Math.abs(node.self_percent ?? 0) / 100, 1));
  return svg(
    'g',
    { class: 'node', 'data-item': node.id },
    svg('title', {}, node.name),
    svg('path', {
      d: `M${x - NODE.width / 2} ${y}h${NODE.width}v${NODE.height}h${-NODE.width}z`,
      fill: `hsl(26 90% ${95 - 32 * heat}%)`,
      stroke: '#8a94a3',
    }),
    [
      name.length > NODE.letters ? `${name.slice(0, NODE.letters - 1)}…` : name,
      `${inclusive}self ${percentText(node.self_percent ?? 0)}`,
    ].map((line, i) => svg('text', { x, y: y + 18 + 17 * i, 'text-anchor': 'middle', 'font-size': 13 }, line)),
  );
}

/**
 * @param {Row} arc
 * @param {Point} from
 * @param {Point} to
 */
function arcShape(arc, from, to) {
  const [start, end] = [from.y + NODE.height, to.y - 8];
  const bend = to.y - from.y === NODE.down ? 0 : NODE.across; // round the nodes between
  const cost = arc.inclusive_percent === null ? 'cost unknown' : percentText(arc.inclusive_percent);
  return svg(
    'g',
    { class: 'edge', stroke: '#8a94a3', 'stroke-width': 1 + Math.abs(arc.inclusive_percent ?? 0) / 25 },
    svg('title', {}, `${arc.caller} → ${arc.callee}: ${cost}`),
    svg('path', {
      d: `M${from.x} ${start}C${from.x + bend} ${start + 40} ${to.x + bend} ${end - 40} ${to.x} ${end}`,
      fill: 'none',
    }),
    svg('path', { d: `M${to.x - 4} ${end}h8l-4 7z`, fill: '#8a94a3' }),
  );
}

/** @returns {Drawing} */
function layOutCalls() {
  /** @param {Row} row */
  const costOf = (row) => Math.abs(row.inclusive ?? row.self);
  const nodes = tableOf('functions')
    .rows.filter(costOf)
    .sort((a, b) => costOf(b) - costOf(a))
    .slice(0, GRAPH_NODES);
  if (!nodes.length)
    return { shapes: [], width: 0, height: 0, caption: `No function has any cost in ${presentEvent()}.` };
  const ids = new Set(nodes.map((node) => node.id));
  const arcs = tableOf('calls').rows.filter((arc) => ids.has(arc.caller_id) && ids.has(arc.callee_id));
  const layers = graphLayers(nodes, arcs);
  const width = (Math.max(...layers.map((layer) => layer.length)) + 1) * NODE.across;
  const places = new Map(
    layers.flatMap((layer, depth) =>
      layer.map((node, i) => [
        node.id,
        { x: width / 2 + (i - (layer.length - 1) / 2) * NODE.across, y: 24 + depth * NODE.down },
      ]),
    ),
  );
  /** @param {number} id */
  const placeOf = (id) => /** @type {Point} */ (places.get(id));
  return {
    shapes: [
      ...arcs.map((arc) => arcShape(arc, placeOf(arc.caller_id), placeOf(arc.callee_id))),
      ...nodes.map((node) => nodeShape(node, placeOf(node.id))),
    ],
    width,
    height: layers.length * NODE.down,
    caption: `The ${counted(nodes.length, 'function')} with the most inclusive ${presentEvent()}. For a fuller graph, make the report with --metric.`,
  };
}
