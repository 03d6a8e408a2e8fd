// The tables of `cltrace summary --json`, sortable by any column.
import {button, byId, make} from './dom.js';
import {baseName, counted, duration, grouped, rate, size, visible} from './text.js';

const FIRST_ROWS = 10;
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
    ['sites', 'Call site', 'site function calls errors unreturned total_ns longest_ns device_ns'],
    ['ranks', 'Process', 'pid rank calls errors total_ns build_ns blocked_ns kernel_ns'],
];
const WORDS = 'kernel direction function region device name site pid rank'.split(' ');
const TROUBLES = ['errors', 'failed', 'unreturned'];
const LABELS = {
    bytes_per_second: 'rate', device_ns: 'device time', total_ns: 'host time',
    unreturned: 'never returned', build_ns: 'building', kernel_ns: 'kernels', mean_ns: 'average',
};
const CAVEATS = {
    failed: 'failed on the device',
    untimed: 'went untimed: the driver gave no times, or too many were pending',
    uncollected: 'had not been seen to finish when recording ended',
    squeezed: "took longer by the device's clock than the host's clock allows",
};
const CAVEATS_WITH_GAPS = {
    ...CAVEATS, uncollected: 'had not been seen to finish before a gap or the end',
};

const isTime = key => key.endsWith('_ns');
const isTroubled = row => TROUBLES.some(key => row[key]);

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
    if (WORDS.includes(key))
        element.title = element.textContent;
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

const columnLabel = key => LABELS[key] || key.replace(/_ns$/, '');

// The last column's heading, and a function for a row's part. Regions nest, so have no whole.
function sharing(keys, rows) {
    if (keys[0] === 'device')
        return ['in use', row => row.busy_ns / (row.busy_ns + row.idle_ns || 1)];
    const key = keys.find(isTime);
    const total = rows.reduce((sum, row) => sum + row[key], 0);
    return total && keys[0] !== 'region' ? ['share', row => row[key] / total] : [];
}

function tableCard(title, keys, rows) {
    const [shareLabel, shareOf] = sharing(keys, rows);
    let shown = rows.length > FIRST_ROWS + 2 ? FIRST_ROWS : rows.length;
    const body = make('tbody');
    const more = make('p.more.faint');
    const headings = keys.map((key, column) => make(WORDS.includes(key) ? 'th.words' : 'th',
        button('button', column ? columnLabel(key) : title, () => sortBy(key))));

    function fill() {
        const listed = rows.filter((row, position) => position < shown || isTroubled(row))
            .slice(0, MOST_ROWS);
        body.replaceChildren(...listed.map(row => make('tr',
            keys.map(key => cell(key, row[key])), shareOf && shareCell(shareOf(row)))));
        more.hidden = listed.length === rows.length;
        more.replaceChildren(`${grouped(listed.length)} of ${grouped(rows.length)} rows `,
            shown < MOST_ROWS ? button('button.link', 'Show more', showMore) : '');
    }

    function showMore() {
        shown = MOST_ROWS;
        fill();
    }

    function sortBy(key) {
        const heading = headings[keys.indexOf(key)];
        const orders = ['descending', 'ascending'];
        const [usual, opposite] = WORDS.includes(key) ? orders.reverse() : orders;
        const isReversed = heading.getAttribute('aria-sort') === usual;
        headings.forEach(other => other.removeAttribute('aria-sort'));
        heading.setAttribute('aria-sort', isReversed ? opposite : usual);
        rows.sort(comparer(key));
        if (isReversed)
            rows.reverse();
        fill();
    }

    sortBy(keys.find(isTime));
    const head = make('thead', make('tr', headings, shareOf && make('th.share', shareLabel)));
    return make('div.card', make('div.table', make('table', head, body)), more);
}

// Leaves out the columns that are empty, and `timed` where every command was.
function tellingColumns(keys, rows) {
    const tells = (key, row) => key === 'timed' ? row.timed !== row[keys[1]] : row[key];
    return keys.filter((key, column) =>
        !column || key === keys.find(isTime) || rows.some(row => tells(key, row)));
}

function caveats({commands, complete}) {
    if (!Object.values(commands).some(Boolean)) {
        return ['There are no device times in this trace. ' +
            "'cltrace run --device-timing' records those of kernels and transfers."];
    }
    return Object.entries(complete ? CAVEATS : CAVEATS_WITH_GAPS).filter(([key]) => commands[key])
        .map(([key, caveat]) => `${counted(commands[key], 'command')} ${caveat}.`);
}

export function showTables(summary) {
    for (const [key, title, columns] of TABLES.filter(([name]) => (summary[name] || []).length)) {
        const rows = summary[key];
        const card = tableCard(title, tellingColumns(columns.split(' '), rows), rows);
        card.id = `table-${key}`;
        byId('tables').append(card);
    }
    byId('tables').append(...caveats(summary).map(text => make('p.caveat.faint', text)));
}
