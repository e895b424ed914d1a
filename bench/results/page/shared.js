// What the page's three parts share: the data, the view in the address, and ways to show things.

const COLOURS = {ours: '#1f62d0', pick: '#17784a', peer: '#d9730d', bad: '#c0322b', grey: '#9aa4b2'};
const RUNS = DATA.runs;
const byId = (id) => document.getElementById(id);

// Users' text only ever goes in through here, where a string is a text node.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// A column is a title and a class. A cell is text or a node.
function fillTable(table, columns, rows) {
  const line = (tag, cells) => element('tr', '', ...cells.map((content, i) => {
    const cell = element(tag, columns[i][1], content);
    cell.title = cell.textContent;
    return cell;
  }));
  const lines = rows.map((cells) => line('td', cells));
  table.replaceChildren(
      element('thead', '', line('th', columns.map(([title]) => title))),
      element('tbody', '', ...lines));
  return lines;
}

// The view is kept in the address, after the '#', so that any view can be linked to.
const view = () => new URLSearchParams(location.hash.slice(1));

function go(changes) {
  const next = view();
  for (const [key, value] of Object.entries(changes)) value ? next.set(key, value) : next.delete(key);
  history.replaceState(null, '', `#${next}`);
  draw();
}

// Fills a <select> and gives its value: the address's if that is on offer, or else `usual`.
function choose(id, values, usual = values[0], label = String) {
  const value = values.find((v) => String(v) === view().get(id)) ?? usual;
  const select = byId(id);
  select.replaceChildren(...values.map((v) => new Option(label(v), v, v === value, v === value)));
  select.onchange = () => go({[id]: select.value});
  return value;
}

// A test of whether a text has every word of the search.
function searchTest() {
  const words = (view().get('search') ?? '').toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

// A search for something else, such as a commit, leaves a chart whole.
function narrowed(items) {
  const matches = searchTest();
  const found = items.filter((item) => matches(item.name));
  return found.length > 0 ? found : items;
}

function timesOf(row) {
  const points = [];
  for (let i = 0, run = 0, time = 0; i < row.times.length; i += 2) {
    points.push({run: run += row.times[i], value: Math.exp((time += row.times[i + 1]) / 1000)});
  }
  return points;
}

const errorsOf = (row) =>
  row.errors.map(([run, ulp, inputs, passed]) => ({run, value: ulp ?? Infinity, inputs, passed}));

function lastTime({times}) {
  let [run, time] = [0, 0];
  for (let i = 0; i < times.length; i += 2) {
    run += times[i];
    time += times[i + 1];
  }
  return times.length > 0 ? {run, value: Math.exp(time / 1000)} : undefined;
}

// Those of the rows that were timed at the last commit to time any of them.
function current(rows) {
  const last = rows.reduce((run, row) => Math.max(run, lastTime(row).run), 0);
  return rows.filter((row) => RUNS[lastTime(row).run].commit === RUNS[last].commit);
}

const distinct = (values) => [...new Set(values)];
const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
const percent = (ratio) => `${ratio >= 1 ? '+' : '−'}${Math.abs(100 * ratio - 100).toFixed(1)}%`;
const day = (run) => new Date(1000 * run.measured).toISOString().slice(0, 10);
const shortCommit = (run) => run.commit.replace(/^([0-9a-f]{7})[0-9a-f]{33,}/, '$1');

function figure(number, digits = 3) {
  if (number === Infinity) return '∞';
  if (number >= 1e15) return number.toExponential(0);
  const notation = number >= 1e4 ? 'compact' : 'standard';
  return number.toLocaleString('en', {maximumSignificantDigits: digits, notation})
      .replace('B', 'G');
}

function duration(nanoseconds) {
  const power = Math.min(3, Math.max(0, Math.floor(Math.log10(nanoseconds) / 3)));
  return `${figure(nanoseconds / 1000 ** power)} ${['ns', 'µs', 'ms', 's'][power]}`;
}

const axis = (text, more = {}) => ({title: {display: true, text}, grid: {color: '#eef1f5'}, ...more});

// With a tick at each power of ten, or of a hundred if there are many.
const logAxis = (text, more = {}) => axis(text, {
  type: 'logarithmic',
  afterBuildTicks(scale) {
    const decades = Math.log10(scale.max / scale.min);
    const stride = Math.ceil(decades / 9);
    scale.ticks = [];
    for (let e = Math.floor(Math.log10(scale.min)); 10 ** e <= scale.max; e += Math.max(stride, 1)) {
      for (const m of decades < 3 ? [1, 2, 5] : [1]) scale.ticks.push({value: m * 10 ** e});
    }
    scale.ticks = scale.ticks.filter(({value}) => value >= scale.min && value <= scale.max);
  },
  ticks: {callback: (value) => figure(value)},
  ...more,
});

const LEGEND = {position: 'bottom', labels: {usePointStyle: true, boxWidth: 7, boxHeight: 7, padding: 12}};

// A point's `tip` is its tooltip.
function plot(id, datasets, scales, {legend = LEGEND, plugins = []} = {}) {
  Chart.getChart(id)?.destroy();
  const tooltip = {displayColors: false, callbacks: {title: () => '', label: ({raw}) => raw.tip}};
  new Chart(id, {
    type: 'scatter',
    data: {datasets},
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: {mode: 'nearest', intersect: false},
      scales,
      plugins: {legend, tooltip: {...tooltip, filter: ({raw}) => raw.tip}},
    },
    plugins,
  });
}

const coloured = (colour) => ({borderColor: colour, backgroundColor: colour});
