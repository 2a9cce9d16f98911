// Everything from a server enters the page through `element`, as text and never as markup.

const HIDDEN = /[\p{C}\p{Zl}\p{Zp}]/gu;

/** Shows what would otherwise be invisible, or turn the text around it. */
export const printable = text => String(text).replace(HIDDEN, c => '\\u' + c.codePointAt(0).toString(16).padStart(4, '0'));

export function element(tag, attributes, ...children) {
  const drawn = ['svg', 'path', 'line'].includes(tag);
  const made = drawn ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children.map(child => child instanceof Node ? child : printable(child)));
  return made;
}

const known = format => value => value === null || value === undefined ? '–' : format(value);

export const count = known(value => value.toLocaleString('en', {maximumFractionDigits: value < 10 ? 1 : 0}));

export const bytes = known(value => {
  const power = value < 1000 ? 0 : Math.floor(Math.log10(value) / 3);
  return `${+(value / 1000 ** power).toFixed(1)} ${['B', 'kB', 'MB', 'GB', 'TB', 'PB'][power]}`;
});

export const seconds = known(value => {
  const [size, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([size]) => value >= 2 * size) ?? [1, 's'];
  return `${count(value / size)} ${unit}`;
});

export const time = at => new Date(at).toLocaleString(undefined,
    {month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23'});
