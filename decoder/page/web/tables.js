// The tables of `cltrace summary --json`, sortable by any column.
import {button, byId, make} from './dom.js';
import {baseName, duration, grouped, rate, size, visible} from './text.js';

const MOST_ROWS = 1000;

// The key in the summary, the title, and the columns. Rows start sorted by the first time.
const SPREAD = 'mean_ns median_ns p99_ns longest_ns';
const TABLES = [
    ['kernels', 'Kernel', `kernel launches timed failed device_ns ${SPREAD}`],
    ['transfers', 'Transfer',
        'direction commands timed failed bytes bytes_per_second device_ns mean_ns'],
    ['other_commands', 'Other command', `function commands timed failed device_ns ${SPREAD}`],
    ['regions', 'Region', `region count total_ns ${SPREAD} device_ns`],
    ['devices', 'Device', 'device name pid commands busy_ns idle_ns'],
    ['functions', 'Function', 'function calls errors unreturned total_ns longest_ns'],
    ['sites', 'Call site', 'site function calls errors total_ns longest_ns device_ns'],
    ['ranks', 'Process', 'pid rank calls errors total_ns build_ns blocked_ns kernel_ns'],
];
const WORDS = 'kernel direction function region device name site pid rank'.split(' ');
const TROUBLES = ['errors', 'failed', 'unreturned'];

const isTime = key => key.endsWith('_ns');

function siteText(site) {
    const place = site.file ? `${baseName(site.file)}:${site.line}` :
        `${baseName(site.module || '')}+${site.offset}`;
    return site.function ? `${visible(site.function)} (${place})` : place;
}

function cellText(key, value) {
    if (value === null || (!value && (TROUBLES.includes(key) || isTime(key))))
        return '';
    if (WORDS.includes(key))
        return key === 'site' ? siteText(value) : visible(String(value));
    const format = {bytes: size, bytes_per_second: rate}[key];
    return (format || (isTime(key) ? duration : grouped))(value);
}

function cell(key, value) {
    const element = make('td', cellText(key, value));
    element.classList.toggle('words', WORDS.includes(key));
    element.classList.toggle('bad', TROUBLES.includes(key));
    return element;
}

function shareCell(share) {
    const element = make('td.share', `${(100 * share).toFixed(1)}%`);
    element.style.setProperty('--share', `${100 * share}px`);
    return element;
}

function comparer(key) {
    const collator = new Intl.Collator('en', {numeric: true});
    if (!WORDS.includes(key))
        return (a, b) => b[key] - a[key];
    return (a, b) => collator.compare(cellText(key, a[key]), cellText(key, b[key]));
}

function columnLabel(key) {
    return key === 'bytes_per_second' ? 'rate' : key.replace(/_ns$/, '');
}

function tableCard(title, keys, rows) {
    const timeKey = keys.find(isTime);
    const total = rows.reduce((sum, row) => sum + row[timeKey], 0) || 1;
    const body = make('tbody');
    const headings = keys.map((key, column) => make(WORDS.includes(key) ? 'th.words' : 'th',
        button('button', column ? columnLabel(key) : title, () => sortBy(key))));

    function sortBy(key) {
        const heading = headings[keys.indexOf(key)];
        const orders = ['descending', 'ascending'];
        const [usual, opposite] = WORDS.includes(key) ? orders.reverse() : orders;
        const isReversed = heading.getAttribute('aria-sort') === usual;
        headings.forEach(other => other.removeAttribute('aria-sort'));
        heading.setAttribute('aria-sort', isReversed ? opposite : usual);
        rows.sort(comparer(key));
        body.replaceChildren(...(isReversed ? rows.reverse() : rows).slice(0, MOST_ROWS).map(row =>
            make('tr', keys.map(name => cell(name, row[name])), shareCell(row[timeKey] / total))));
    }

    sortBy(timeKey);
    return make('div.card.table',
        make('table', make('thead', make('tr', headings, make('th'))), body),
        rows.length > MOST_ROWS &&
            make('p.padded.faint', `The first ${MOST_ROWS} of ${grouped(rows.length)} rows.`));
}

// Leaves out the columns that are empty, and `timed` where every command was.
function tellingColumns(keys, rows) {
    const tells = (key, row) => key === 'timed' ? row.timed !== row[keys[1]] : row[key];
    return keys.filter((key, column) =>
        !column || key === keys.find(isTime) || rows.some(row => tells(key, row)));
}

export function showTables(summary) {
    for (const [key, title, columns] of TABLES.filter(([name]) => (summary[name] || []).length)) {
        const rows = summary[key];
        const card = tableCard(title, tellingColumns(columns.split(' '), rows), rows);
        card.id = `table-${key}`;
        byId('tables').append(card);
    }
    if (!summary.devices.length) {
        byId('tables').append(make('p.padded.faint', 'There are no device times in this trace. ' +
            "'cltrace run --device-timing' records those of kernels and transfers."));
    }
}
