/* When each task of a build ran, in lanes, with the critical path marked. */

const NARROWEST_TASK = 4; // pixels; neighbours that are narrower share a bar
const TIME_TICKS = 5;

/** @typedef {{tasks: Row[], from: number, to: number}} TaskRun */

/** @param {Row} task */
function endOf(task) {
  return task.start_ms + task.duration_ms;
}

/**
 * @param {Row[]} tasks Those of one lane, by their start.
 * @param {number} least Milliseconds.
 * @param {(task: Row) => string} classOf
 */
function joinShortTasks(tasks, least, classOf) {
  /** @type {TaskRun[]} */
  const runs = [];
  for (const task of tasks) {
    const last = runs.at(-1);
    const joins =
      last &&
      Math.max(task.duration_ms, last.tasks[0].duration_ms, task.start_ms - last.to) < least &&
      classOf(task) === classOf(last.tasks[0]);
    if (joins) {
      last.tasks.push(task);
      last.to = endOf(task);
    } else runs.push({ tasks: [task], from: task.start_ms, to: endOf(task) });
  }
  return runs;
}

/** @param {TaskRun} run */
function runFigures({ tasks: [first, ...others], from, to }) {
  const critical = first.critical ? ', on the critical path' : '';
  return `${amountText(to - from, 'ms')} from ${costText(from, 'ms')}${others.length ? '' : critical}`;
}

/** @param {TaskRun} run */
function runName({ tasks }) {
  return tasks.length > 1 ? `${countText(tasks.length)} short tasks` : tasks[0].task;
}

/**
 * Draws the part of the build that starts at `from` and lasts for `span`.
 * @param {object} view
 * @param {number} view.from
 * @param {number} view.span
 * @param {number} view.laneHeight
 * @param {number} view.pixels
 * @param {(task: Row) => string} view.classOf
 * @param {(run: TaskRun) => Attributes} view.listenersOf
 */
function timelineShapes({ from, span, laneHeight, pixels, classOf, listenersOf }) {
  const inView = tableOf('timeline').rows.filter((task) => endOf(task) >= from && task.start_ms <= from + span);
  /** @param {number} time */
  const place = (time) => Math.min(Math.max((100 * (time - from)) / span, 0), 100);
  /** @param {TaskRun} run */
  const barOf = (run) => {
    const width = place(run.to) - place(run.from);
    return html(
      'button',
      {
        class: `frame ${classOf(run.tasks[0])}${run.tasks.length > 1 ? ' joined' : ''}`,
        style: `left:${place(run.from)}%;width:${width}%;top:${(run.tasks[0].lane - 1) * laneHeight}px;height:${laneHeight - 1}px`,
        title: `${runName(run)}\n${runFigures(run)}`,
        tabindex: -1,
        ...listenersOf(run),
      },
      laneHeight > 15 && width * pixels > 2500 && html('span', {}, barLabel(runName(run))),
    );
  };
  return [...groupRows(inView, (task) => task.lane).values()].flatMap((lane) =>
    joinShortTasks(lane, (NARROWEST_TASK * span) / pixels, classOf).map(barOf),
  );
}

/**
 * @param {(task: Row) => void} choose
 * @param {number} room The height in pixels that the lanes should keep to.
 * @param {Row} [chosen]
 */
function timelinePicture(choose, room, chosen) {
  const { rows } = tableOf('timeline');
  const end = rows.reduce((latest, task) => Math.max(latest, endOf(task)), 1);
  const laneCount = largest(rows, 'lane');
  const laneHeight = Math.min(Math.max(Math.floor(room / laneCount), 4), BAR_HEIGHT);
  const lanes = html('div', {
    class: 'lanes',
    style: `height:${laneCount * laneHeight}px`,
    tabindex: 0,
    role: 'group',
    'aria-label': 'Timeline',
    'data-focus': 'timeline',
  });
  const axis = html('div', { class: 'axis' });
  const status = html('p', { class: 'pointed' }, html('b', {}, counted(laneCount, 'lane')));
  let [from, zoom] = rememberedCamera(2) ?? [0, 1];
  let found = new Set(rows);
  /** @param {Row} task */
  const classOf = (task) =>
    (!found.has(task) ? 'unmatched' : task.critical ? 'critical' : task.outcome ? 'other' : 'task') +
    (task === chosen ? ' chosen' : '');
  /** @type {(run: TaskRun) => Attributes} */
  const listenersOf = (run) => ({
    click: () => choose(run.tasks.reduce((a, b) => (b.duration_ms > a.duration_ms ? b : a))),
    pointermove: () => refill(status, html('b', {}, runFigures(run)), nameSpan(runName(run))),
  });
  const draw = () => {
    const span = end / zoom;
    from = Math.min(Math.max(from, 0), end - span);
    refill(lanes, timelineShapes({ from, span, laneHeight, pixels: lanes.clientWidth, classOf, listenersOf }));
    const ticks = Array.from({ length: TIME_TICKS }, (_, i) => Math.round(from + (span * i) / (TIME_TICKS - 1)));
    refill(
      axis,
      ticks.map((time) => html('span', {}, zoom > 10 ? `${countText(time)} ms` : costText(time, 'ms'))),
    );
  };
  /** @type {(start: number, magnification: number) => void} */
  const moveTo = (start, magnification) => {
    [from, zoom] = [start, magnification];
    draw();
    rememberCamera(lanes, [from, zoom]);
  };
  /** @type {Camera} */
  const camera = {
    pan: (right) => moveTo(from + (right * end) / zoom / lanes.clientWidth, zoom),
    magnify(factor, right = 0) {
      const next = Math.max(Math.min(zoom * factor, end / TIME_TICKS), 1);
      moveTo(from + (0.5 + right / lanes.clientWidth) * (end / zoom - end / next), next);
    },
    fit: () => moveTo(0, 1),
  };
  whenShown(draw);
  const legend = aside(
    rows.some((task) => task.critical) && colourKey('critical', 'critical path'),
    colourKey('task'),
    rows.some((task) => task.outcome) && colourKey('other', 'failed, or did not run'),
  );
  /** @param {Row[]} tasks */
  const highlight = (tasks) => {
    found = new Set(tasks);
    if (lanes.isConnected) draw();
  };
  return { parts: [status, lanes, axis, legend], lanes, camera, highlight };
}

/**
 * What a task spent its time on, from the build's tree.
 * @param {Row} task
 */
function taskPhases(task) {
  const tree = tableOf('build');
  const branch = growTree(tree, 'total_ms').branches.find(({ row }) => row.kind === 'task' && row.name === task.task);
  if (!branch?.children.length) {
    const leftOutToo = tree.leftOut ? ', or this page had no room for them' : '';
    return [
      aside(`No input has the phases of this task${leftOutToo}. They come from a compiler's log, report or trace.`),
    ];
  }
  return [
    plainGrid(buildColumns(column('name', 'Name', 'main', treeCell)), unfoldedRows(branch).slice(0, PAGE_ROWS)),
    html('p', { class: 'more' }, link({ tab: 'build', zoom: branch.row.at }, 'In the tree →')),
  ];
}

/** @param {Row} task */
function taskPanel(task) {
  const awaited = tableOf('timeline').rows.find((row) => row.task === task.waits_for);
  return [
    aside([task.critical && 'On the critical path', task.outcome, task.reason].filter(Boolean).join(' · ')),
    tiles(
      timeTile('Start', task.start_ms),
      timeTile('Time', task.duration_ms),
      timeTile('Of the clock', task.weighted_ms),
      timeTile('Slack', task.slack_ms),
    ),
    awaited && aside('It waited for ', rowLink('timeline', awaited.at, awaited.task)),
    html('h3', {}, 'Phases'),
    ...taskPhases(task),
  ];
}

function timelineTab() {
  const table = tableOf('timeline');
  const chosen = chosenRow(table.rows);
  const { parts, lanes, camera, highlight } = timelinePicture((task) => go({ row: task.at }), 400, chosen);
  const list = grid(table, {
    noun: 'tasks',
    columns: [
      costColumn('start_ms', 'Start', 'ms'),
      costColumn('duration_ms', 'Time', 'ms'),
      minor(costColumn('weighted_ms', 'Of the clock', 'ms')),
      minor(costColumn('slack_ms', 'Slack', 'ms')),
      column('task', 'Task', 'main', (row) => [
        rowLink('timeline', row.at, row.task),
        row.critical > 0 && tag('critical', 'error'),
      ]),
      minor(column('outcome', 'Outcome', 'text')),
    ],
    chosen,
    onFound: highlight,
  });
  return [
    card(
      null,
      html('div', { class: 'tools' }, steer(lanes, camera, false)),
      parts,
      table.leftOut && aside('The shortest tasks are left out, so a gap in a lane may not be idle.'),
    ),
    withPanel(list, chosen?.task, () => (chosen ? taskPanel(chosen) : [])),
  ];
}

function timelineSummary() {
  const table = tableOf('timeline');
  const { parts } = timelinePicture((task) => go({ tab: 'timeline', row: task.at }), 200);
  return [
    headline({ ...table, unit: 'ms', heading: table.heading.replace(' (*)', '') }),
    card('Timeline', parts, moreLink('timeline', 'The timeline in full'), leftOut(table, 'tasks', 'ms')),
  ];
}
