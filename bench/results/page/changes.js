// What got slower or less accurate, and at which commit?

const MAX_TABLE_ROWS = 300;
const NATURAL_ORDER = new Intl.Collator('en', {numeric: true}).compare;

const isAccuracy = (finding) => finding.kind.includes('accura');
const isRegression = (finding) => finding.standing && finding.kind !== 'unconfirmed';

const FINDING_FILTERS = {
  'all changes': () => true,
  'slower': (finding) => isRegression(finding) && !isAccuracy(finding),
  'less accurate': (finding) => isRegression(finding) && isAccuracy(finding),
  'since undone': (finding) => !finding.standing,
};
const EVERY_ROW = 'every benchmark';

function sizeOf(finding) {
  if (!isAccuracy(finding)) return percent(finding.after / finding.before);
  const [before, after] = [finding.before ?? Infinity, finding.after ?? Infinity];
  let digits = 3;
  while (digits < 17 && before !== after && figure(before, digits) === figure(after, digits)) ++digits;
  return `${figure(before, digits)} → ${figure(after, digits)} ULP`;
}

// One commit if no other is known to lie in between, or else the range.
function placeOf(finding) {
  const [from, to] = [RUNS[finding.from], RUNS[finding.to]];
  const range = `${shortCommit(from)}..${shortCommit(to)}`;
  if (finding.kind === 'drift') return range;
  const skipped = from.depth > 0 && to.depth - from.depth > 1;
  if (skipped) return `${range} (${count(to.depth - from.depth, 'commit')})`;
  const others = RUNS.slice(finding.from, finding.to)
      .some(({commit}) => commit !== from.commit && commit !== to.commit);
  return `${others ? range : shortCommit(to)} ${to.subject}`;
}

function answerChanges(cpu, findings) {
  const regressions = findings.filter(isRegression);
  const rowsWhere = (test) => distinct(regressions.filter(test).map(({row}) => row)).length;
  const [slower, worse] = [rowsWhere((f) => !isAccuracy(f)), rowsWhere(isAccuracy)];
  const parts = [];
  if (regressions.length > 0) {
    const counts = [];
    if (slower > 0) counts.push(`${count(slower, 'benchmark')} got slower`);
    if (worse > 0) counts.push(`${count(worse, 'benchmark')} got less accurate`);
    const [worst] = regressions;
    parts.push(element('span', 'bad', `${counts.join(', and ')}.`),
               ` Worst: ${worst.row}, ${sizeOf(worst)}, at ${placeOf(worst).trim()}.`);
  } else if (cpu.tooYoung) {
    parts.push(element('span', 'warning', 'Too early to tell.'), ' Record more runs on this CPU.');
  } else {
    parts.push(element('span', 'good', 'No regression stands.'),
               ` No step or drift over ${figure(100 * DATA.threshold)}%, and no loss of accuracy.`);
  }
  const elsewhere = distinct(
      DATA.findings.filter((f) => f.cpu !== cpu.name && isRegression(f)).map((f) => f.cpu));
  for (const name of elsewhere) {
    const link = element('a', '', name);
    link.href = `#${new URLSearchParams({cpu: name})}`;
    parts.push(' Regressions also stand on ', link, '.');
  }
  byId('changes-answer').replaceChildren(...parts);
}

function findingCells(finding) {
  const tone = !finding.standing ? 'quiet' : finding.failsGate ? 'bad' : 'warning';
  const age = !finding.standing ? ', undone' : isRegression(finding) && !finding.failsGate ? ', old' : '';
  return [element('span', tone, finding.kind + age), finding.row, sizeOf(finding), placeOf(finding)];
}

function rowCells(row) {
  const error = errorsOf(row).at(-1);
  const last = lastTime(row) ?? error;
  const verdict = error ? `${figure(error.value)} ULP${error.passed ? '' : ', fails'}` : '';
  return [
    row.name,
    lastTime(row) ? duration(last.value) : '',
    element('span', error?.passed === false ? 'bad' : '', verdict),
    last ? `${shortCommit(RUNS[last.run])} ${RUNS[last.run].subject}` : 'failed or skipped',
  ];
}

// Gives the table's columns, and an entry for each line that the view asks for.
function listChanges(cpu, findings) {
  const matches = searchTest();
  const found = findings.filter((f) => matches(`${f.row} ${RUNS[f.to].commit} ${RUNS[f.to].subject}`));
  const show = choose('show', [...Object.keys(FINDING_FILTERS), EVERY_ROW],
                      found.length > 0 ? 'all changes' : EVERY_ROW);
  if (show !== EVERY_ROW) {
    return {
      columns: [['Change', ''], ['Benchmark', ''], ['Size', 'number'], ['Commit', 'commit']],
      entries: found.filter(FINDING_FILTERS[show]).map((finding) => (
        {name: finding.row, accuracy: isAccuracy(finding), cells: () => findingCells(finding)})),
    };
  }
  const rows = cpu.rows.filter((row) => matches(row.name));
  // The picks, in cache, matter most.
  const weight = ({name, picks}) =>
    /\/typical\/(2048|4096)$/.test(name) ? picks.length + 4 * picks.includes('standard') : 0;
  rows.sort((a, b) => weight(b) - weight(a) || NATURAL_ORDER(a.name, b.name));
  return {
    columns: [['Benchmark', ''], ['Time', 'number'], ['Error', 'number'], ['Last measured', 'commit']],
    entries: rows.map((row) => (
      {name: row.name, accuracy: row.times.length === 0, cells: () => rowCells(row)})),
  };
}

function drawHistory(row, accuracy, findings) {
  byId('history-title').textContent = row?.name ?? '';
  if (!row) return Chart.getChart('history')?.destroy();
  const points = accuracy ? errorsOf(row) : timesOf(row);
  const show = accuracy ? (ulp) => `${figure(ulp, 4)} ULP` : duration;
  const finite = points.map(({value}) => value).filter(Number.isFinite);
  const top = finite.reduce((a, b) => Math.max(a, b), 0);
  const height = (value) => value === null || value === Infinity ? 2 * top || 1 : value;
  const place = new Map(points.map(({run}, x) => [run, x]));

  const marks = findings.filter((f) => f.row === row.name && isAccuracy(f) === accuracy).map((f) => ({
    data: [{x: place.get(f.from), y: height(f.before)}, {x: place.get(f.to), y: height(f.after)}],
    showLine: true,
    pointRadius: 4,
    clip: false,
    ...coloured(f.standing ? COLOURS.bad : COLOURS.grey),
  }));
  const runs = {
    data: points.map(({run, value}, x) => ({
      x,
      y: height(value),
      get tip() { return [`${show(value)} at ${shortCommit(RUNS[run])}`, RUNS[run].subject]; },
    })),
    showLine: points.length <= 200,
    borderWidth: points.length <= 200 ? 1 : 0,
    pointRadius: points.length <= 200 ? 2.5 : 1.5,
    clip: false,
    ...coloured(COLOURS.ours),
  };
  const commitAt = (x) => points[x] ? shortCommit(RUNS[points[x].run]).slice(0, 16) : '';
  plot('history', [...marks, runs], {
    x: axis('', {title: {}, min: 0, max: Math.max(points.length - 1, 1),
                 ticks: {precision: 0, includeBounds: false, maxTicksLimit: 6, maxRotation: 0, callback: commitAt}}),
    // A flat line should look flat, so the axis spans the threshold at least.
    y: axis('', {title: {}, suggestedMin: top / (1 + 3 * DATA.threshold), ticks: {maxTicksLimit: 6, callback: show}}),
  }, {legend: {display: false}});
}

function drawChanges(cpu) {
  const findings = DATA.findings.filter((finding) => finding.cpu === cpu.name);
  answerChanges(cpu, findings);

  const {columns, entries} = listChanges(cpu, findings);
  const shown = entries.slice(0, MAX_TABLE_ROWS);
  const table = byId('changes');
  const lines = fillTable(table, columns, shown.map((entry) => entry.cells()));
  if (entries.length !== shown.length || shown.length === 0) {
    const more = element('td', 'quiet', shown.length === 0 ? 'Nothing matches.' :
        `${entries.length - shown.length} more: search to narrow them down.`);
    more.colSpan = columns.length;
    table.createTFoot().insertRow().append(more);
  }

  const linked = cpu.rows.find(({name}) => name === view().get('row'));
  const selected = linked ?
      {name: linked.name, accuracy: view().has('error') || linked.times.length === 0} : entries[0];
  shown.forEach(({name, accuracy}, i) => {
    lines[i].classList.toggle('selected', name === selected.name && accuracy === selected.accuracy);
    lines[i].tabIndex = 0;
    lines[i].onclick = () => go({row: name, error: accuracy && '1'});
    lines[i].onkeydown = ({key}) => {
      if (key !== 'Enter') return;
      lines[i].click();
      table.querySelector('.selected').focus();
    };
  });
  drawHistory(cpu.rows.find(({name}) => name === selected?.name), selected?.accuracy, findings);
}
