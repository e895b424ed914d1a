const style = getComputedStyle(document.documentElement);
const [accent, bad] = ['--accent', '--bad'].map((name) => style.getPropertyValue(name).trim());
const view = document.getElementById('view');

function add(parent, tag, text = '', className = '') {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

const short = (value) => {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(3));
  return size !== 0 && (size < 1e-3 || size >= 1e5) ? rounded.toExponential() : String(rounded);
};

// The compressed axis is odd, and gives most room to inputs near 1, where kernels do their work.
const compressed = {
  to: (x) => Math.sign(x) * (7 + Math.asinh(Math.log2(Math.abs(x) || 1) / 2)),
  from: (at) => Math.sign(at) * 2 ** (2 * Math.sinh(Math.abs(at) - 7)),
  ticks: [1e-30, 1e-6, 0.01, 0.1, 1, 10, 100, 1e6, 1e30].flatMap((x) => [x, -x]).concat(0),
};
const linear = {to: (x) => x, from: (at) => at};

function plotErrors(canvas, kernel) {
  const axis = view.axis.value === 'linear' ? linear : compressed;
  const from = view.from.value === '' ? -Infinity : Number(view.from.value);
  const to = view.to.value === '' ? Infinity : Number(view.to.value);
  const points = kernel.points.filter(([x]) => from <= x && x <= to);
  const isLog = points.some(([, error]) => error > 64);
  const data = points.map(([x, error]) => ({x: axis.to(x), y: isLog ? Math.max(error, 0.1) : error, input: x, error}));
  const [min, max] = data.length ? [data[0].x, data.at(-1).x] : [0, 1];
  const color = ({raw}) => (kernel.bound !== null && raw?.error > kernel.bound ? bad : accent);
  const datasets = [{data, pointRadius: 1.5, borderWidth: 0, backgroundColor: color}];
  if (kernel.bound !== null && (!isLog || kernel.bound > 0)) {
    const ends = [min, max].map((x) => ({x, y: kernel.bound}));
    datasets.push({data: ends, showLine: true, pointRadius: 0, borderColor: bad, borderWidth: 1, borderDash: [5, 4]});
  }
  const placeTicks = (scale) => {
    const places = (axis.ticks ?? []).map(axis.to).filter((at) => min <= at && at <= max);
    if (places.length > 3) scale.ticks = places.sort((a, b) => a - b).map((value) => ({value}));
  };
  const label = (at) => (max - min < 0.05 * Math.abs(at) ? axis.from(at).toPrecision(7) : short(axis.from(at)));
  return new Chart(canvas, {
    type: 'scatter',
    data: {datasets},
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: {
        x: {min, max, title: {display: true, text: 'input'}, afterBuildTicks: placeTicks, ticks: {callback: label}},
        y: {
          type: isLog ? 'logarithmic' : 'linear',
          min: isLog ? 0.1 : 0,
          title: {display: true, text: 'error, ULP'},
          ticks: {callback: short, maxTicksLimit: 10},
        },
      },
      plugins: {
        legend: {display: false},
        tooltip: {
          filter: ({datasetIndex}) => datasetIndex === 0,
          callbacks: {label: ({raw}) => `${raw.error} ULP at ${raw.input}`},
        },
      },
    },
  });
}

function plotHistogram(canvas, kernel) {
  const bins = kernel.bins.slice(0, Math.max(kernel.bins.findLastIndex(([, count]) => count > 0) + 1, 3));
  return new Chart(canvas, {
    type: 'bar',
    data: {labels: bins.map(([name]) => name), datasets: [{data: bins.map(([, count]) => count), backgroundColor: accent}]},
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: {
        x: {title: {display: true, text: 'error, ULP'}},
        y: {type: 'logarithmic', min: 0.5, title: {display: true, text: 'inputs'}, ticks: {callback: short, maxTicksLimit: 8}},
      },
      plugins: {legend: {display: false}},
    },
  });
}

function addSummary(kernel, id) {
  const row = add(document.getElementById('summary'), 'tr');
  add(add(row, 'td'), 'a', kernel.name, 'mono').href = `#${id}`;
  const figures = kernel.points
    ? [kernel.worst, kernel.bound ?? '', short(kernel.mean), `${Math.floor(kernel.correct * 1e5) / 1e3}%`,
       short(kernel.absolute), short(kernel.relative)]
    : Array(6).fill('');
  for (const figure of figures) add(row, 'td', figure, 'number');
  add(row, 'td', kernel.passed ? 'PASS' : `FAIL: ${kernel.failures}`, kernel.passed ? 'good' : 'bad');
}

function addKernel(kernel, id) {
  const section = add(document.getElementById('kernels'), 'section');
  section.id = id;
  add(section, 'h2', kernel.name);
  if (!kernel.points) return add(section, 'p', kernel.failures, 'bad');
  add(section, 'p', `${kernel.worst} ULP over ${kernel.coverage}${kernel.example && ': '}${kernel.example}`);
  for (const fault of kernel.faults) {
    const line = add(section, 'p', '', 'quiet');
    add(line, 'span', `${fault.name}: `, fault.fails ? 'bad' : '');
    line.append(`${fault.count} ${fault.meaning}; first, ${fault.example}`);
  }
  const charts = add(section, 'div', '', 'charts');
  const [errors, histogram] = [0, 1].map(() => add(add(charts, 'div', '', 'chart'), 'canvas'));
  let plot = plotErrors(errors, kernel);
  plotHistogram(histogram, kernel);
  view.addEventListener('change', () => {
    plot.destroy();
    plot = plotErrors(errors, kernel);
  });
}

document.getElementById('title').textContent = DATA.title;
view.addEventListener('submit', (event) => event.preventDefault());
if (DATA.kernels.every(({points = []}) => points.every(([x]) => Math.abs(x) <= 1000))) view.axis.value = 'linear';
DATA.kernels.forEach((kernel, index) => {
  addSummary(kernel, `kernel-${index}`);
  addKernel(kernel, `kernel-${index}`);
});
