const element = (id) => document.getElementById(id);
const figure = (value, missing) => (value === null ? missing : Math.abs(value).toExponential(2));
const short = (value) => Number(value.toPrecision(6)).toString();

function fill(id, head, rows, className = 'number') {
  [head, ...rows].forEach((cells, index) => {
    const row = element(id).insertRow();
    cells.forEach((text, column) => {
      const cell = row.appendChild(document.createElement(index === 0 ? 'th' : 'td'));
      cell.textContent = text;
      if (column > 0) cell.className = className;
    });
  });
}

const shadeDomain = {
  id: 'shadeDomain',
  beforeDraw({ctx, chartArea, scales}) {
    const [left, right] = DATA.domain.map((x) => scales.x.getPixelForValue(x));
    ctx.fillStyle = '#eef3fc';
    ctx.fillRect(left, chartArea.top, right - left, chartArea.bottom - chartArea.top);
  },
};

function plot(id, type, transform, plugins) {
  const colors = DATA.best ? ['#c0322b', '#1f62d0'] : ['#1f62d0'];
  const datasets = DATA.curves.map((curve, i) => ({
    label: curve.label,
    data: curve[id].map(({x, y}) => ({x, y: y === null ? null : transform(y)})),
    borderColor: colors[i],
    backgroundColor: colors[i],
    borderWidth: 1.5,
    pointRadius: 0,
  }));
  new Chart(element(id), {
    type: 'line',
    data: {datasets},
    plugins,
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: {mode: 'index', intersect: false},
      plugins: {
        legend: {display: datasets.length > 1},
        tooltip: {
          callbacks: {
            title: ([item]) => `x = ${short(item.parsed.x)}`,
            label: (item) => `${item.dataset.label}: ${item.raw.y?.toExponential(3) ?? 'undefined'}`,
          },
        },
      },
      scales: {
        x: {type: 'linear', bounds: 'data', ticks: {callback: short}, title: {display: true, text: 'x'}},
        y: {
          type,
          ticks: {maxTicksLimit: 9, callback: (y) => (y === 0 ? '0' : y.toExponential(1))},
          title: {display: true, text: DATA.error_name},
        },
      },
    },
  });
}

const degree = DATA.denominator ? `${DATA.degree}/${DATA.denominator_degree}` : DATA.degree;
element('title').textContent = DATA.title;
element('summary').textContent =
    `Degree ${degree}, ${DATA.type} coefficients, ${DATA.basis} basis. ` +
    `The ${DATA.error_name} is proven to be at most ${DATA.max_error}` +
    (DATA.best ? `; the best of that degree has ${DATA.best.max_error}.` : '.');

// The error's zero crossings would drag a logarithmic axis down to nothing.
const floor = (DATA.best ?? DATA).max_error / 100;
plot('inside', 'linear', (y) => y, []);
plot('around', 'logarithmic', (y) => Math.max(Math.abs(y), floor), [shadeDomain]);

fill('beyond', ['Half-widths past the end', 'x', 'Error', 'x', 'Error'],
     DATA.curves[0].beyond.map(({percent, below, above}) => [
       `${percent}%`,
       ...[below, above].flatMap(({x, y}) => [x === null ? '' : short(x), figure(y, 'undefined')]),
     ]));

fill('schemes',
     ['Scheme', 'Products of variables', 'Products by a constant', 'Additions', 'Divisions',
      'Depth, constants free', 'Depth, constants counted',
      `Rounding error in ${DATA.evaluated_in}, sampled`, 'Total error, sampled'],
     DATA.schemes.map((s) => [
       s.name, s.variable_products, s.constant_products, s.additions, s.divisions,
       s.depth_constants_free, s.depth_constants_counted,
       figure(s.rounding_error, 'no room'), figure(s.total_error, 'no room'),
     ]));

const columns = [
  [DATA.best ? 'Yours' : DATA.denominator ? 'Numerator' : 'Value', DATA.coefficients_text],
  ['Denominator', DATA.denominator_text],
  ['The best', DATA.best?.coefficients_text],
].filter(([, values]) => values);
fill('coefficients', ['Of', ...columns.map(([name]) => name)],
     Array.from({length: Math.max(DATA.degree, DATA.denominator_degree) + 1}, (_, k) => [
       DATA.basis === 'chebyshev' ? `T${k}` : `x^${k}`,
       ...columns.map(([, values]) => values[k] ?? ''),
     ]), '');
