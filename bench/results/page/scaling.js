// How does it scale?

const MAX_LINES = 12;
const OUR_COLOURS = [COLOURS.pick, COLOURS.ours, '#3aa6b9', '#6f42c1', '#5d8a2e', '#1b3a6b'];
const PEER_COLOURS = [COLOURS.peer, COLOURS.bad, '#d4a72c', '#bf3989', '#8c5a2b', '#f09a7a',
                      '#7a7a1f', '#5c1f1f', '#e58fd0', '#a08c78', '#333'];

// Any project's rows with a size in their name, such as "BM_Sort/1024/real_time".
function sizedRows(cpu) {
  return cpu.rows.flatMap((row) => {
    const parts = /^(.+?\/(?!threads:|repeats:|iterations:)(?:\w+:)?)(\d+)(\/.*)?$/.exec(row.name);
    if (!parts || row.times.length === 0 || Number(parts[2]) === 0) return [];
    const size = Number(parts[2]);
    const rate = row.itemsPerSecond ?? row.bytesPerSecond;
    return [{
      ...row, size,
      label: `${parts[1]}N${parts[3] ?? ''}`,
      speed: rate ? rate / 1e9 : size / lastTime(row).value,
      unit: row.itemsPerSecond ? 'items' : row.bytesPerSecond ? 'bytes' : 'N',
    }];
  });
}

// A line for each kernel that was timed at more than one size, fastest first.
function linesOf(rows) {
  const lines = new Map();
  for (const row of rows) {
    if (!lines.has(row.label)) lines.set(row.label, {...row, points: []});
    lines.get(row.label).points.push(row);
  }
  for (const line of lines.values()) {
    line.points.sort((a, b) => a.size - b.size);
    line.peak = line.points.reduce((a, b) => a.speed > b.speed ? a : b);
  }
  return [...lines.values()].filter(({points}) => points.length > 1)
      .sort((a, b) => b.peak.speed - a.peak.speed);
}

function answerScaling(line, memcpy, unit) {
  const [peak, last] = [line.peak, line.points.at(-1)];
  const copy = memcpy?.points.find(({size}) => size === last.size);
  byId('scaling-answer').replaceChildren(
      element('b', '', line.label),
      ` peaks at ${figure(peak.speed)} ${unit} a nanosecond, at size ${peak.size.toLocaleString('en')}.`,
      ` At ${last.size.toLocaleString('en')} it does ${figure(last.speed)}`,
      copy ? `, ${Math.round(100 * last.speed / copy.speed)}% of memcpy's speed.` : '.');
}

function drawScaling(cpu, kernelRows) {
  const ours = kernelRows.length > 0;
  const lines = linesOf(ours ? kernelRows : sizedRows(cpu));
  const memcpy = lines.find(({group, label}) => group === 'copy' && label === 'memcpy');
  const candidates = lines.filter(({group}) => group !== 'copy');
  byId('scaling').hidden = candidates.length === 0;
  if (candidates.length === 0) return;

  const isStandard = ({picks}) => picks.includes('standard');
  const found = narrowed(candidates).sort((a, b) => isStandard(b) - isStandard(a));
  const bestPeers = found.filter(({isPeer}) => isPeer).slice(0, 3);
  const groups = ours ? {
    'picks and best peers': (line) => line.picks.length > 0 || bestPeers.includes(line),
    'our kernels': (line) => !line.isPeer,
    'peers': (line) => line.isPeer || isStandard(line),
  } : Object.fromEntries(found.map(({unit}) => [`${unit} a nanosecond`, (line) => line.unit === unit]));
  const names = Object.keys(groups).filter((name) => found.some(groups[name]));
  const shown = found.filter(groups[choose('lines', names)]).slice(0, MAX_LINES);
  const unit = shown[0].unit ?? 'elements';
  answerScaling(shown[0], memcpy, unit);

  const dataset = (line, colour, style) => ({
    label: line.label,
    data: line.points.map(({name, size, speed}) => (
      {x: size, y: speed, tip: [name, `${figure(speed)} ${unit} a nanosecond`]})),
    showLine: true,
    pointRadius: 2,
    ...coloured(colour),
    ...style,
  });
  const colourOf = (line) => {
    const palette = line.isPeer ? PEER_COLOURS : [...OUR_COLOURS, ...PEER_COLOURS];
    return palette[shown.filter(({isPeer}) => isPeer === line.isPeer).indexOf(line) % palette.length];
  };
  const datasets = shown.map((line, i) => dataset(line, colourOf(line), {borderWidth: i === 0 ? 3 : 1.5}));
  if (memcpy) datasets.push(dataset(memcpy, '#5d6879', {borderWidth: 1.5, borderDash: [5, 4]}));
  // One very slow start must not flatten the part where the lines differ.
  const least = Math.min(...shown.map(({peak}) => peak.speed)) / 8;
  const min = ours && shown.some(({points}) => points[0].speed < least) ? least : undefined;
  plot('throughput', datasets, {
    x: logAxis('size', {bounds: 'data'}),
    y: logAxis(`${unit} a nanosecond`, {min}),
  });
}
