/* Numbers and names as text, in the units that the command line uses. */

const wholeNumbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const exactNumbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 9 });

/** @param {number} count */
function countText(count) {
  return wholeNumbers.format(count);
}

/**
 * @param {number} count
 * @param {string} one
 */
function counted(count, one, many = `${one}s`) {
  return `${countText(count)} ${count === 1 ? one : many}`;
}

/** @param {string} plural A regular one, such as "files" or "passes". */
function singular(plural) {
  return plural.replace(/(ss)es$|s$/, '$1');
}

/** @param {number} percent */
function percentText(percent) {
  return percent > 0 && percent < 0.05 ? '<0.1%' : `${percent.toFixed(1)}%`;
}

/** @param {number} value */
function isWhole(value) {
  return Math.abs(value - Math.round(value)) < 1e-6;
}

/**
 * @param {number} seconds
 * @param {boolean} cameInMs
 */
function secondsText(seconds, cameInMs) {
  const size = Math.abs(seconds);
  if (size === 0) return '0';
  if (size >= (cameInMs ? 0.9995 : 0.09995)) return `${seconds.toFixed(size >= 9.995 ? 1 : 2)} s`;
  if (size >= 0.0000995) return `${(seconds * 1e3).toFixed(size >= 0.00995 || isWhole(size * 1e3) ? 0 : 1)} ms`;
  return size >= 0.9995e-6 ? `${(seconds * 1e6).toFixed(0)} µs` : `${(seconds * 1e9).toFixed(0)} ns`;
}

/**
 * Times and bytes name their unit, and events do not.
 * @param {number} value
 * @param {string} unit
 */
function costText(value, unit) {
  const size = Math.abs(value);
  if (unit === 'seconds' || unit === 'ms') return secondsText(unit === 'ms' ? value / 1000 : value, unit === 'ms');
  if (unit === 'bytes') return `${countText(value)} B`;
  if (size < 100 && !Number.isInteger(value)) return size < 1 ? String(Number(value.toPrecision(2))) : value.toFixed(1);
  if (size < 99999.5) return countText(value);
  let step = 0;
  for (value /= 1000; Math.abs(value) >= 999.95 && step < 5; step++) value /= 1000;
  return value.toFixed(1) + 'kMGTPE'[step];
}

/**
 * A cost that always names its unit.
 * @param {number} value
 * @param {string} unit
 */
function amountText(value, unit) {
  const named = unit === 'bytes' || (value !== 0 && (unit === 'seconds' || unit === 'ms'));
  return named ? costText(value, unit) : `${costText(value, unit)} ${value === 1 ? unit.replace(/s$/, '') : unit}`;
}

/**
 * A script's numbers lose their last digits past 2^53.
 * @param {number} value
 * @param {string} unit
 */
function exactText(value, unit) {
  return `${Math.abs(value) > Number.MAX_SAFE_INTEGER ? 'about ' : ''}${exactNumbers.format(value)} ${unit}`;
}

/**
 * @param {number} value
 * @param {string} text The value as text.
 */
function signed(value, text) {
  return value > 0 ? `+${text}` : text.replace(/^-/, '−');
}

/**
 * A change is not rounded to nothing, nor to all.
 * @param {number} percent
 */
function changeText(percent) {
  if (percent !== 0 && Math.abs(percent) < 0.05) return percent < 0 ? '−<0.1%' : '+<0.1%';
  return signed(percent, `${(percent > -100 ? Math.max(percent, -99.9) : percent).toFixed(percent >= 1000 ? 0 : 1)}%`);
}

/** @param {string} name */
function briefName(name) {
  return briefNames.get(name) ?? name;
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1) || path;
}

/**
 * "parse.c:12", or else the name of the row's library.
 * @param {Row} row
 */
function placeText(row) {
  if (!row.file) return baseName(row.object ?? '');
  return baseName(row.file) + (row.line ? `:${row.line}` : '');
}

/**
 * A function's name may hold a slash too, as in "operator/(a, b)".
 * @param {string} name
 */
function isPath(name) {
  return /^[^(<]*\/[^(</ ][^(</]*$/.test(name);
}
