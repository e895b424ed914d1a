// Which kernel should I use on this CPU?

// The bench's rows, "f32-sigmoid/avx2/p5/typical/4096", taken apart.
function benchRows(cpu) {
  return cpu.benchRows ??= cpu.rows.flatMap((row) => {
    const parts = /^([a-z]+\d+-[\w-]+)\/(\w+)\/([^/]+)\/(\w+)\/(\d+)$/.exec(row.name);
    if (!parts || row.times.length === 0) return [];
    const [, func, group, variant, input, size] = parts;
    const isPeer = group === 'peer' || group === 'foreign';
    return [{
      ...row, func, group, input, isPeer,
      size: Number(size),
      subject: `${func}/${group}/${variant}`,
      label: isPeer || group === 'copy' ? variant : `${group}/${variant}`,
      speed: Number(size) / lastTime(row).value,
    }];
  });
}

// From its latest sweep of the most inputs. A kernel that was never swept has its declared bound.
function errorOf(kernel, cpu) {
  const row = cpu.rows.find(({name}) => name === kernel.subject);
  const sweep = row && errorsOf(row).reduce((a, b) => a?.inputs > b.inputs ? a : b, undefined);
  if (sweep) {
    const isSample = sweep.inputs < 2 ** Number(/\d+/.exec(kernel.func));
    const text = `${isSample ? '≥ ' : ''}${figure(sweep.value)} ULP`;
    return {ulp: sweep.value, text, basis: `over ${figure(sweep.inputs)} inputs`, passed: sweep.passed};
  }
  if (kernel.bound) return {ulp: kernel.bound, text: `≤ ${figure(kernel.bound)} ULP`, basis: 'declared'};
  return {ulp: Infinity, text: 'error not measured', basis: ''};
}

// Of those that pass their checks, the ones that none beats in both speed and error.
function paretoFront(kernels) {
  let fastest = 0;
  return kernels.filter(({error}) => error.ulp < Infinity && error.passed !== false)
      .sort((a, b) => a.error.ulp - b.error.ulp || b.speed - a.speed)
      .filter(({speed}) => speed > fastest && (fastest = speed));
}

// Writes each point's `name` beside it, where there is room.
const pointNames = {
  id: 'pointNames',
  afterDatasetsDraw(chart) {
    const {ctx, chartArea, data} = chart;
    const points = data.datasets.flatMap((set, i) => !chart.isDatasetVisible(i) ? [] :
      chart.getDatasetMeta(i).data.map(({x, y}, k) => ({x, y, name: set.data[k].name, set})));
    const named = points.filter(({name}) => name);
    const taken = named.map(({x, y}) => ({left: x - 5, right: x + 5, y}));
    ctx.save();
    ctx.font = `11px ${Chart.defaults.font.family}`;
    Object.assign(ctx, {textBaseline: 'middle', strokeStyle: '#fff', lineWidth: 3, lineJoin: 'round'});
    for (const {x, y, name, set} of named) {
      const width = ctx.measureText(name).width;
      const [left, right] = [x - 9 - width, x + 9];
      // Above and to the left of the front there is nothing.
      const places = set.label.startsWith('peer') ? [[right, 0], [left, 0]] : [[left, -6], [right, -10]];
      const room = [...places, [x - width / 2, -14], [right, 11], [left, 11], [x - width / 2, 14], [x - 5, 15]]
          .map(([start, down]) => ({left: start, right: start + width, y: y + down}))
          .find((box) => box.left > chartArea.left && box.right < chartArea.right &&
              !taken.some((t) => Math.abs(t.y - box.y) < 11 && t.left < box.right && box.left < t.right));
      if (!room) continue;
      taken.push(room);
      ctx.fillStyle = set.borderColor;
      ctx.strokeText(name, room.left, room.y);
      ctx.fillText(name, room.left, room.y);
    }
    ctx.restore();
  },
};

function plotKernels(kernels, front) {
  // The axis has no place for zero or for wild errors, so those stand at its ends.
  const errors = kernels.map(({error}) => error.ulp).filter((ulp) => ulp > 0 && ulp < 1e4);
  const [least, most] = [Math.min(0.5, ...errors) / 1.5, Math.max(4, ...errors) * 3];
  const point = (kernel, named = true) => {
    const {ulp, text, basis} = kernel.error;
    const tiers = kernel.picks.length > 0 ? ` (${kernel.picks.join(', ')})` : '';
    return {
      x: Math.min(Math.max(ulp, least), most),
      y: kernel.speed,
      name: named && `${kernel.label}${tiers}${ulp > most ? `: ${text}` : ''}`,
      tip: [kernel.subject + tiers, `${figure(1 / kernel.speed)} ns an element`, `${text} ${basis}`],
    };
  };
  const isPick = ({picks}) => picks.length > 0;
  const others = kernels.filter((kernel) => !isPick(kernel) && !kernel.isPeer);
  const peers = (fail) => ({
    data: kernels.filter((k) => k.isPeer && (k.error.passed === false) === fail).map((k) => point(k)),
    pointRadius: 6, pointStyle: 'triangle', borderWidth: 1.5, ...coloured(COLOURS.peer),
  });
  plot('pareto', [
    {label: 'current pick', data: kernels.filter(isPick).map((k) => point(k)), pointRadius: 8,
     pointStyle: 'rectRot', ...coloured(COLOURS.pick)},
    {label: 'peer', ...peers(false)},
    {label: 'peer that fails a check', ...peers(true), backgroundColor: '#fff'},
    {label: 'Pareto front', data: front.map((k) => point(k, others.includes(k))), pointRadius: 4,
     showLine: true, stepped: 'before', borderWidth: 1.5, ...coloured(COLOURS.ours)},
    {label: 'other kernel', data: others.filter((k) => !front.includes(k)).map((k) => point(k, false)),
     pointRadius: 3, ...coloured(COLOURS.grey)},
  ].filter(({data}) => data.length > 0), {
    x: logAxis('worst error in ULP (left is better)', {
      min: least,
      max: most * 1.1,
      ticks: {callback: (ulp) => ulp < most / 1.5 ? figure(ulp) : null},
    }),
    y: axis('elements a nanosecond (up is better)', {beginAtZero: true, grace: '6%'}),
  }, {plugins: [pointNames]});
}

function answerKernels(kernels) {
  const [fastest] = kernels;
  const pick = kernels.find(({picks}) => picks.includes('standard'));
  const best = pick ?? fastest;
  const parts = [
    pick ? 'The standard pick is ' : 'The fastest is ',
    element('b', '', best.label),
    `: ${figure(1 / best.speed)} ns an element, ${best.error.text}.`,
  ];
  const rival = kernels.find(({speed, error}) =>
    speed > best.speed * (1 + DATA.threshold) && error.ulp <= best.error.ulp && error.passed !== false);
  if (rival) {
    const gain = `${rival.label} is as accurate, and ${figure(rival.speed / best.speed)}× as fast.`;
    parts.push(' ', element('span', 'warning', gain));
  }
  const peer = kernels.find((kernel) => kernel.isPeer && kernel !== best);
  if (peer) {
    parts.push(` It runs at ${figure(best.speed / peer.speed)}× the speed of the fastest peer, ` +
               `${peer.label} (${peer.error.text}).`);
  }
  byId('kernels-answer').replaceChildren(...parts);
}

// Gives the rows of the chosen function and inputs, at every size.
function drawKernels(cpu) {
  const all = benchRows(cpu);
  const isKernel = ({group}) => group !== 'copy' && group !== 'apply';
  byId('kernels').hidden = !all.some(isKernel);
  if (byId('kernels').hidden) return [];

  const prefer = (values, usual) => values.includes(usual) ? usual : values[0];
  const functions = distinct(all.filter(isKernel).map(({func}) => func));
  const searched = distinct(narrowed(all.filter(isKernel)).map(({func}) => func));
  const func = choose('function', functions, prefer(searched, 'f32-sigmoid'));
  const ofFunction = all.filter((row) => row.func === func);
  const latest = current(ofFunction.filter(isKernel));
  const inputs = distinct(latest.map(({input}) => input));
  const input = choose('input', inputs, prefer(inputs, 'typical'));
  const ofInput = latest.filter((row) => row.input === input);
  const sizes = distinct(ofInput.map(({size}) => size)).sort((a, b) => a - b);
  const inCache = sizes.findLast((n) => n <= 4096) ?? sizes[0];
  const size = choose('size', sizes, inCache, (n) => `n = ${n}`);

  const kernels = ofInput.filter((row) => row.size === size)
      .map((row) => ({...row, error: errorOf(row, cpu)}))
      .sort((a, b) => b.speed - a.speed);
  const front = paretoFront(kernels);
  const shown = narrowed(kernels);
  answerKernels(kernels);
  plotKernels(shown, front.filter((kernel) => shown.includes(kernel)));
  fillTable(byId('kernel-table'),
      [['Kernel', ''], ['ns an element', 'number'], ['Error', 'number'], ['', 'quiet']],
      shown.map((kernel) => [
        kernel.label, figure(1 / kernel.speed), kernel.error.text,
        [...kernel.picks.map((tier) => `${tier} pick`), kernel.isPeer && 'peer',
         front.includes(kernel) && 'Pareto front',
         kernel.error.passed === false && 'fails checks'].filter(Boolean).join(', '),
      ]));
  return [...ofInput, ...ofFunction.filter((row) => row.group === 'copy' && row.input === input)];
}
