/* What `profkit explain` suggests, each with a link to the figures that it rests on. */

/**
 * The row that a finding is about or, if its subject is no row, the first tab with figures of the input.
 * @param {Row} finding
 * @returns {Change}
 */
function evidenceOf({ subject }) {
  /** @type {[key: string, column: string, changeOf: (row: Row) => Change][]} */
  const places = [
    ['timeline', 'task', (row) => ({ tab: 'timeline', row: row.at })],
    ['functions', 'name', (row) => ({ tab: 'functions', row: row.id })],
    ['phases', 'name', (row) => ({ tab: 'phases', row: row.at })],
    ['tasks', 'task', () => ({ tab: 'tasks', q: subject })],
    [
      'passes',
      'name',
      (row) => ({ tab: 'passes', q: subject, report: passReports().findIndex(([title]) => title === row.report) }),
    ],
    ['headers', 'header', () => ({ tab: 'details', list: 'headers', q: subject })],
    ['templates', 'name', () => ({ tab: 'details', list: 'templates', q: subject })],
    ['details', 'detail', (row) => ({ tab: 'details', list: detailKind(row), q: subject })],
    ['build', 'name', (row) => ({ tab: 'build', zoom: row.at })],
  ];
  for (const [key, name, changeOf] of places) {
    const row = tableOf(key).rows.find((each) => each[name] === subject);
    if (row) return changeOf(row);
  }
  return { tab: ['timeline', 'heap', 'functions', 'build'].find(hasTable) };
}

function findingsCard() {
  const table = tableOf('findings');
  if (!table.rows.length)
    return hasTable('findings') && aside('No finding: nothing in these figures points to a known cure.');
  const [findings, more] = paged(table.rows, 'findings', SUMMARY_ROWS / 2);
  return card(
    'What to change',
    findings.map((finding) =>
      html(
        'div',
        { class: 'finding' },
        html(
          'p',
          {},
          finding.at_most_percent !== null && tag(`up to ${percentText(finding.at_most_percent)}`, 'error'),
          ' ',
          html('b', {}, finding.evidence),
          ' ',
          link(evidenceOf(finding), 'Evidence →'),
        ),
        html('p', {}, finding.advice, ' ', tag(finding.code)),
      ),
    ),
    more,
    table.rows.length > 1 && aside('Findings can overlap, so their gains must not be added.'),
    presentEvent() !== firstEvent && aside(`They are those of ${firstEvent}.`),
    leftOut(table, 'findings'),
  );
}
