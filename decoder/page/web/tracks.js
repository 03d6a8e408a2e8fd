// The timeline's rows, from top to bottom. Within a row, items are in order and do not overlap.
import {LINE, WENT_WRONG} from './run.js';

export const AXIS_HEIGHT = 24;
const HEIGHTS = {title: 24, marks: 20, slices: 22, memory: 40};
const CALL_KINDS = [
    [WENT_WRONG, 'failed'], [LINE.CALLBACK, 'callback'], [LINE.BUILDS, 'build'],
    [LINE.WAITS, 'wait'], [LINE.ENQUEUES, 'enqueue'],
];

// The first number from `low` up to `high` that passes a test which all later ones pass too.
export function firstPassing(low, high, passes) {
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (passes(middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// An item is a call's position, or the complement of a slice's: a million objects would be slow.
export const startOf = (run, item) => item < 0 ? run.slices[~item].start : run.calls.start[item];
export const endOf = (run, item) => item < 0 ? run.slices[~item].end : run.calls.end[item];

export function kindOf(run, item) {
    if (item < 0)
        return run.slices[~item].kind;
    const flags = run.flags(item);
    return (CALL_KINDS.find(([mask]) => flags & mask) || [0, 'call'])[1];
}

// A call's name gives up its prefix first, so that the letters which fit tell it from others.
export function labelOf(run, item, mostLetters) {
    if (item >= 0) {
        const name = run.functionName(item);
        return name.length > mostLetters ? name.replace(/^cl(Enqueue)?/, '') : name;
    }
    const slice = run.slices[~item];
    return slice.kind === 'sum' ? `${slice.name} aggregated` : run.strings[slice.name];
}

function trackRows(run) {
    const tracks = run.tracks.map(track => ({...track, depths: [[]]}));
    const place = (track, depth, item) => {
        const {depths} = tracks[track - 1];
        (depths[depth] = depths[depth] || []).push(item);
    };
    for (let position = 0; position < run.calls.count; position++)
        place(run.track(position), run.depth(position), position);
    run.slices.forEach((slice, position) => place(slice.track, slice.depth, ~position));
    const byStart = (a, b) => startOf(run, a) - startOf(run, b);
    return tracks.sort((a, b) => a.rank - b.rank).flatMap(track =>
        track.depths.filter(items => items.length).map((items, depth) =>
            ({type: 'slices', label: depth ? '' : track.name, items: items.sort(byStart)})));
}

function runRows(run, hasTitle) {
    const peak = run.memory.reduce((most, step) => Math.max(most, step[1]), 0);
    return [
        hasTitle && {type: 'title', label: run.label},
        run.marks.length && {type: 'marks', label: 'marks'},
        ...trackRows(run),
        peak && {type: 'memory', label: 'device memory', peak},
    ].filter(Boolean).map(row => ({...row, run, height: HEIGHTS[row.type]}));
}

// The colours that the rows use.
export function kindsIn(rows) {
    const kinds = new Set();
    for (const {run, items = []} of rows)
        items.forEach(item => kinds.add(kindOf(run, item)));
    return kinds;
}

export function layOutRows(runs) {
    const rows = runs.flatMap(run => runRows(run, runs.length > 1));
    let top = AXIS_HEIGHT;
    for (const row of rows) {
        row.top = top;
        top += row.height;
    }
    return {rows, height: top + 2};
}
