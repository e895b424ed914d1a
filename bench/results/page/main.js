// Draws the view that the address names, and again whenever it changes.

function draw() {
  const usual = DATA.findings.find(({failsGate}) => failsGate)?.cpu ?? RUNS.at(-1).cpu;
  const name = choose('cpu', DATA.cpus.map((cpu) => cpu.name), usual);
  const cpu = DATA.cpus.find((candidate) => candidate.name === name);
  const runs = RUNS.filter((run) => run.cpu === name);
  const dates = distinct([runs[0], runs.at(-1)].filter(({measured}) => measured).map(day));
  byId('extent').textContent = [
    count(cpu.rows.length, 'benchmark'),
    `${count(runs.length, 'run')} of ${count(distinct(runs.map(({commit}) => commit)).length, 'commit')}`,
    dates.join(' to '),
  ].filter(Boolean).join(' · ');
  byId('search').value = view().get('search') ?? '';

  drawChanges(cpu);
  drawScaling(cpu, drawKernels(cpu));
}

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.color = '#5d6879';

byId('unreadable').hidden = DATA.unreadable.length === 0;
byId('unreadable').append(
    element('div', 'bad', `Left out: ${count(DATA.unreadable.length, 'file')} that cannot be read.`),
    ...DATA.unreadable.slice(0, 20).map((message) => element('div', '', message)));
byId('search').oninput = ({target}) => go({search: target.value, row: '', error: ''});
addEventListener('hashchange', draw);
draw();
