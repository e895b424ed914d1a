// Draws the evaluator's report. DATA is the list of kernels that report.cc writes.

const FLOOR = 0.125;  // Smaller errors are drawn here, since the scale has no zero.
const everything = document.getElementById('everything');

function add(parent, tag, text = '', className = '') {
  return parent.appendChild(
      Object.assign(document.createElement(tag), {textContent: text, className}));
}

// Linear near zero and logarithmic beyond, on both sides, with ticks at powers of ten.
function inputScale(inputs) {
  const sizes = inputs.map(Math.abs).filter(x => x > 0);
  const [least, most] = [Math.min(1, ...sizes), Math.max(Number.MIN_VALUE, ...sizes)];
  const knee = Math.log10(everything.checked ? least : Math.max(least, Math.min(1, most) / 1000));
  const place = x => {
    const decades = Math.log10(Math.abs(x)) - knee;
    return Math.sign(x) * (decades < 0 ? 10 ** decades : 1 + decades);
  };
  const [first, last] = [inputs[0] ?? -1, inputs.at(-1) ?? 1];
  const stride = Math.ceil((place(last) - place(first)) / 14) || 1;
  let ticks = [0];
  for (let power = Math.ceil(knee / stride + 0.01) * stride; power < 309; power += stride) {
    ticks = [-Number(`1e${power}`), ...ticks, Number(`1e${power}`)];
  }
  ticks = ticks.filter(x => first <= x && x <= last);
  if (ticks.length < 2) ticks = [first, last];
  return {place, ticks: ticks.map(x => ({value: place(x), text: short(x)}))};
}

function short(x) {
  const plain = x === 0 || (Math.abs(x) >= 1e-3 && Math.abs(x) < 1e5);
  return plain ? String(x) : Number(x.toPrecision(3)).toExponential().replace('+', '');
}

// Leaves out the flat stretches at either end, where the function has reached its limits.
function trimmed(points) {
  const matters = ([error]) => error === null || error > FLOOR;
  const [first, last] = [points.findIndex(matters), points.findLastIndex(matters)];
  return everything.checked || first < 0 ? points : points.slice(Math.max(0, first - 8), last + 9);
}

function errorChart(kernel) {
  const finite = trimmed(kernel.points.filter(point => Number.isFinite(Number(point[1]))));
  const scale = inputScale(finite.map(point => Number(point[1])));
  const points =
      finite.map(([error, input, hex, result]) => ({
                   x: scale.place(Number(input)),
                   y: Math.max(error ?? Number.MAX_VALUE, FLOOR),
                   label: `${error?.toPrecision(4)} ULP at ${hex} (${input}), which gave ${result}`,
                 }));
  const [min, max] = [points[0]?.x ?? -1, points.at(-1)?.x ?? 1];
  const over = point => kernel.bound !== null && point.y > Math.max(kernel.bound, FLOOR);
  const dots = (data, backgroundColor) =>
      ({data, backgroundColor, pointRadius: 1.7, borderWidth: 0});
  const datasets =
      [dots(points.filter(point => !over(point)), '#1f62d0'), dots(points.filter(over), '#c0322b')];
  if (kernel.bound >= FLOOR) {
    const data = [min, max].map(x => ({x, y: kernel.bound, label: 'bound'}));
    datasets.push({
      data,
      showLine: true,
      pointRadius: 0,
      borderColor: '#5d6879',
      borderWidth: 1,
      borderDash: [5, 4]
    });
  }
  const top =
      Math.ceil(Math.log2(Math.max(1, kernel.bound ?? 0, ...points.map(point => point.y)) * 1.05));
  const powers = [];
  for (let power = -3; power <= top; power += Math.ceil((top + 3) / 8))
    powers.push({value: 2 ** power});
  return {
    type: 'scatter',
    data: {datasets},
    options: {
      scales: {
        x: {
          min,
          max,
          title: {display: true, text: 'input'},
          afterBuildTicks: axis => axis.ticks = scale.ticks.map(tick => ({...tick})),
          ticks: {callback: (_, index) => scale.ticks[index]?.text},
        },
        y: {
          type: 'logarithmic',
          min: FLOOR,
          max: 2 ** Math.min(top, 1023),
          title: {display: true, text: 'ULP'},
          afterBuildTicks: axis => axis.ticks = powers.map(tick => ({...tick})),
          ticks: {callback: value => short(value)},
        },
      },
      interaction: {mode: 'nearest', intersect: false},
      plugins: {tooltip: {callbacks: {label: item => item.raw.label}}},
    },
  };
}

function histogramChart({histogram}) {
  const counts = histogram.slice(0, histogram.findLastIndex(count => count > 0) + 1);
  const label = (_, bin) => bin + 1 < histogram.length ? `≤ ${short(2 ** (bin - 1))}` : 'more';
  return {
    type: 'bar',
    data: {labels: counts.map(label), datasets: [{data: counts, backgroundColor: '#1f62d0'}]},
    options: {
      scales: {
        x: {title: {display: true, text: 'ULP'}},
        y: {
          type: 'logarithmic',
          min: 0.5,
          title: {display: true, text: 'inputs'},
          ticks: {callback: count => Number.isInteger(Math.log10(count)) ? short(count) : null},
        },
      },
    },
  };
}

function summarize(kernel, id) {
  const row = add(document.getElementById('summary'), 'tr');
  add(add(row, 'td'), 'a', kernel.name, 'mono').href = `#${id}`;
  add(row, 'td', kernel.passed ? 'PASS' : 'FAIL', kernel.passed ? 'good' : 'bad');
  const share = kernel.correct === undefined || kernel.correct === null ?
      '' :
      `${Math.floor(kernel.correct * 1e5) / 1e3}%`;
  const worst = kernel.mishap ? '' : (kernel.exhaustive ? '' : '≥ ') + kernel.worst;
  for (const text
           of [worst, kernel.bound ?? '', kernel.mean?.toPrecision(3) ?? '', share,
               kernel.inputs.toLocaleString('en')]) {
    add(row, 'td', text, 'number');
  }
}

function detail(kernel, id) {
  const section = add(document.getElementById('kernels'), 'section');
  section.id = id;
  add(section, 'h2', kernel.name);
  if (kernel.mishap) add(section, 'span', kernel.mishap, 'fault bad');
  if (kernel.worstCase) add(section, 'span', `Worst: ${kernel.worstCase}`, 'fault quiet');
  for (const {count, meaning, example, fails} of kernel.faults) {
    add(section, 'span', `${count.toLocaleString('en')} ${meaning}; first, ${example}`,
        fails ? 'fault bad' : 'fault quiet');
  }
  if (!kernel.histogram) return;

  const plots = add(section, 'div', '', 'plots');
  const [errors, histogram] = [0, 1].map(() => add(add(plots, 'div', '', 'chart'), 'canvas'));
  let chart = new Chart(errors, errorChart(kernel));
  new Chart(histogram, histogramChart(kernel));
  everything.addEventListener('change', () => {
    chart.destroy();
    chart = new Chart(errors, errorChart(kernel));
  });
}

Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false});
Chart.defaults.plugins.legend.display = false;
DATA.forEach((kernel, index) => {
  summarize(kernel, `kernel-${index}`);
  detail(kernel, `kernel-${index}`);
});
