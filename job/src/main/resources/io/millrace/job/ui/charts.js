import {element, time} from './format.js';

const SIZE = 1000;

/** The least of 1, 2, 5, 10, 20… that holds the value. */
function ceiling(value) {
  const decade = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return decade * [1, 2, 5, 10].find(factor => factor * decade >= value);
}

/** A line breaks where the job did not report. */
function runs(points, step) {
  const all = [];
  points.forEach((point, i) => {
    if (i === 0 || point.at - points[i - 1].at > 3 * step) {
      all.push([]);
    }
    all.at(-1).push(point);
  });
  return all;
}

/** One figure of the history over time. Pointing at it shows the value at that time. */
export function chart({title, key, format}, {history, now, step}, span) {
  const points = history.filter(point => point[key] !== null);
  const top = ceiling(Math.max(0, ...points.map(point => point[key])));
  const x = point => (SIZE * (1 - (now - point.at) / span.millis)).toFixed(1);
  const y = point => (SIZE * (1 - point[key] / top)).toFixed(1);
  const lines = runs(points, step).map(run => ({run, d: `M${run.map(point => `${x(point)},${y(point)}`).join('L')}h0`}));
  const cursor = element('line', {class: 'cursor', y2: SIZE, visibility: 'hidden'});
  const plot = element('svg', {viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': title},
      ...lines.map(({run, d}) => element('path', {class: 'area', d: `${d}V${SIZE}H${x(run[0])}Z`})),
      ...lines.map(({d}) => element('path', {class: 'line', d})),
      cursor);

  const value = element('b', {});
  const when = element('span', {});
  const show = point => {
    const last = points.at(-1);
    value.textContent = format((point ?? (last && now - last.at < 4 * step ? last : {}))[key]);
    when.textContent = point ? time(point.at) : 'now';
    cursor.setAttribute('visibility', point ? 'visible' : 'hidden');
    ['x1', 'x2'].forEach(end => cursor.setAttribute(end, point ? x(point) : 0));
  };
  plot.onpointermove = event => {
    const box = plot.getBoundingClientRect();
    const distance = point => Math.abs(x(point) - SIZE * (event.clientX - box.left) / box.width);
    show(points.toSorted((some, other) => distance(some) - distance(other))[0]);
  };
  plot.onpointerleave = () => show();
  show();
  return element('figure', {},
      element('figcaption', {}, element('span', {}, title), value),
      element('small', {}, format(top)),
      plot,
      element('small', {}, element('span', {}, `${span.name} ago`), when));
}
