import {chart} from './charts.js';
import {bytes, count, element, printable, seconds, time} from './format.js';

const REFRESH_MILLIS = 5000;
const SPANS = Object.entries({'15m': 15, '1h': 60, '6h': 360, '1d': 1440, '7d': 10080})
    .map(([name, minutes]) => ({name, millis: minutes * 60000}));
const CHARTS = [
  {title: 'Rows a second', key: 'rate', format: count},
  {title: 'Lag', key: 'lag', format: seconds},
  {title: 'WAL retained', key: 'retainedBytes', format: bytes, needsSlot: true},
  {title: 'Parts in a partition', key: 'parts', format: count},
  {title: 'Dead letters', key: 'deadLetters', format: count},
];

const byId = id => document.getElementById(id);

// The chosen span and table are in the address, so a view can be shared.
const chosen = () => new URLSearchParams(location.hash.slice(1));

function link(key, value, text) {
  const choice = chosen();
  const current = (choice.get(key) ?? (key === 'span' ? SPANS[0].name : null)) === value;
  value === null ? choice.delete(key) : choice.set(key, value);
  return element('a', {href: `#${choice}`, 'aria-current': current}, text);
}

const badge = (text, kind = text) => element('span', {class: `badge ${kind}`}, text);

/** Fills a section with a table, or hides it. A column is its heading, its class and its cell. */
function fill(id, rows, columns) {
  byId(id).hidden = rows.length === 0;
  byId(id).lastElementChild.replaceChildren(element('table', {},
      element('thead', {}, element('tr', {}, ...columns.map(([heading, kind]) => element('th', {class: kind}, heading)))),
      element('tbody', {}, ...rows.map(row =>
        element('tr', {}, ...columns.map(([, kind, cell]) => element('td', {class: kind}, cell(row))))))));
}

function state(table) {
  if (table.loaded === null) {
    return badge(table.state);
  }
  const left = table.secondsLeft === null ? '' : `, ${seconds(table.secondsLeft)} left`;
  return element('span', {}, badge(table.state), element('progress', {value: table.loaded}), `${Math.floor(100 * table.loaded)}%${left}`);
}

function showVerdict(verdict, problems) {
  byId('verdict').replaceChildren(verdict);
  byId('problems').replaceChildren(...problems.map(problem =>
    element('li', {}, ...problem.split('`').map((part, i) => i % 2 ? element('code', {}, part) : part))));
}

function showStatus({pipeline, running, problems, tables}) {
  document.title = `${problems.length ? '(!) ' : ''}${pipeline} · Millrace`;
  byId('pipeline').textContent = pipeline;
  showVerdict(running === false ? badge('not running', 'failed') : problems.length ? badge('needs attention', 'behind') : badge('all is well', 'streaming'), problems);
  fill('tables', tables, [
    ['Table', 'name', table => link('table', table.name, table.name)],
    ['State', 'short', state],
    ['Lag', 'figure', table => seconds(table.lagSeconds)],
    ['Rows/s', 'figure', table => count(table.rowsPerSecond)],
    ['Rows sent', 'figure', table => count(table.rows)],
    ['Moves', 'figure', table => count(table.moves)],
    ['Dead letters', 'figure', table => table.deadLetters ? badge(count(table.deadLetters), 'behind') : 0],
    ['Parts', 'figure', table => count(table.parts)],
  ]);
}

function showPeriods(periods) {
  const starts = [...new Set(periods.map(period => period.start))].sort();
  const cell = period => element('i', !period ? {class: 'period'} : {
    class: `period ${period.state}`,
    title: printable(`${time(period.start)}: ${period.state}, ${count(period.rows)} rows`
        + (period.waitingFor.length ? `. Waits for ${period.waitingFor.join(', ')}` : '')),
  });
  fill('completeness', [...Map.groupBy(periods, period => period.stream)], [
    ['Stream', 'name', ([stream]) => stream],
    [starts.length ? `${time(starts[0])} to ${time(starts.at(-1))}` : '', 'short',
      ([, own]) => element('span', {}, ...starts.map(start => cell(own.find(period => period.start === start))))],
  ]);
}

function show(overview, span) {
  const table = chosen().get('table');
  showStatus(overview.status);
  byId('spans').replaceChildren(...SPANS.map(({name}) => link('span', name, name)));
  byId('scope').hidden = table === null;
  byId('scope').replaceChildren('Charts and dead letters of ', element('b', {}, table), '. ', link('table', null, 'Show all tables'));
  byId('charts').replaceChildren(...CHARTS.filter(each => overview.status.slot || !each.needsSlot).map(each => chart(each, overview, span)));
  showPeriods(overview.periods);
  fill('letters', overview.deadLetters, [
    ['Time', 'short', letter => time(letter.time)],
    ['Table', 'name', letter => letter.table],
    ['Reason', 'text', letter => letter.reason],
    ['Payload', 'text', letter => element('code', {}, letter.payload)],
  ]);
  fill('alters', overview.alters, [
    ['Submitted', 'short', alter => time(alter.submitted.at)],
    ['Id', 'short', alter => element('code', {}, alter.id)],
    ['State', 'short', alter => badge(alter.state)],
    ['Statement', 'text', alter => element('code', {}, alter.statement)],
    ['By', 'name', alter => alter.submitted.by],
    ['Rows', 'figure', alter => count(alter.progress.rows)],
  ]);
}

let timer;

async function refresh() {
  const asked = chosen();
  const span = SPANS.find(({name}) => name === asked.get('span')) ?? SPANS[0];
  asked.set('span', span.name);
  const view = location.hash;
  try {
    const overview = await (await fetch(`overview.json?${asked}`)).json();
    if (view === location.hash) {
      show(overview, span);
    }
  } catch (failure) {
    showVerdict(badge('out of date', 'failed'), [`\`millrace ui\` does not answer (${failure.message}). Start it again.`]);
  }
  clearTimeout(timer);
  timer = setTimeout(tick, REFRESH_MILLIS);
}

/** A page that nobody sees asks nothing, and text that is being copied stays put. */
function tick() {
  if (document.hidden || !getSelection().isCollapsed) {
    timer = setTimeout(tick, REFRESH_MILLIS / 5);
  } else {
    refresh();
  }
}

addEventListener('hashchange', refresh);
refresh();
