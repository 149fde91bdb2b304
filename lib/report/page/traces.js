/* What clang's traces say of the source: its headers, templates and functions, each in a list of its own. */

/** @param {Row} row */
function detailKind(row) {
  if (row.name === 'Source') return hasTable('headers') ? 'headers' : 'other';
  return row.name.startsWith('Instantiate') ? 'instances' : row.name.endsWith('Function') ? 'functions' : 'other';
}

/** @returns {{key: string, label: string, table: Table, rows: Row[], columns: Column[]}[]} */
function traceLists() {
  const [headers, templates, details] = ['headers', 'templates', 'details'].map((key) => tableOf(key));
  const kinds = groupRows(details.rows, detailKind);
  const figures = [
    costColumn('wall_s', 'Wall', 'seconds'),
    shareColumn('percent', 'Share'),
    minor(costColumn('self_s', 'Self', 'seconds')),
    minor(countColumn('count', 'Runs')),
  ];
  /** @type {(key: string, label: string, noun: string) => ReturnType<typeof traceLists>[0]} */
  const ofDetails = (key, label, noun) => ({
    key,
    label,
    table: details,
    rows: kinds.get(key) ?? [],
    columns: [...figures, nameColumn('detail', noun), minor(column('name', 'Step', 'text'))],
  });
  return [
    {
      key: 'headers',
      label: 'Headers',
      table: headers,
      rows: headers.rows,
      columns: [...figures, nameColumn('header', 'Header'), minor(fileColumn('includer', 'Included by'))],
    },
    {
      key: 'templates',
      label: 'Templates',
      table: templates,
      rows: templates.rows,
      columns: [...figures, nameColumn('name', 'Template')],
    },
    ofDetails('functions', 'Functions', 'Function'),
    ofDetails('instances', 'Instances', 'Instance'),
    ofDetails('other', 'Other', 'Of'),
  ];
}

function tracesTab() {
  const lists = traceLists();
  const shown = lists.find(({ key }) => key === address.list) ?? lists.find(({ rows }) => rows.length) ?? lists[0];
  const tools = lists.map((list) =>
    choiceButton(list.label, list === shown, { list: list.key, sort: null, order: null, rows: null }),
  );
  const { table, key, columns, rows } = shown;
  return [
    table.missing && message(table.missing),
    grid(table, { noun: key === 'other' ? 'rows' : key, columns, rows, sorted: 'wall_s', tools }),
  ];
}

function tracesSummary() {
  const cards = traceLists()
    .filter(({ key, rows }) => rows.length && ['headers', 'templates', 'functions'].includes(key))
    .map(({ key, columns, rows }) =>
      card(
        `Costliest ${key} to compile`,
        plainGrid(columns, rows.slice(0, SUMMARY_ROWS / 2)),
        html('p', { class: 'more' }, link({ tab: 'details', list: key }, `All ${key} →`)),
      ),
    );
  return cards.length > 0 && html('div', { class: 'pair' }, cards);
}
