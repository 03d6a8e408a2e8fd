// The timeline's behaviour: zooming, moving, pointing and choosing.
import {callSummary} from './calls.js';
import {byId, make, onceAFrame} from './dom.js';
import {GUTTER, Painter} from './painter.js';
import {LINE} from './run.js';
import {duration, grouped, moment, size} from './text.js';
import {AXIS_HEIGHT, endOf, firstPassing, kindsIn, layOutRows, startOf} from './tracks.js';

const SHORTEST_VIEW_NS = 100;
const REACH = 4; // in pixels, of the pointer
const LEGEND = {
    call: 'call', enqueue: 'enqueue', wait: 'wait', build: 'build', callback: 'callback',
    failed: 'failed or never returned', kernel: 'kernel', transfer: 'transfer',
    region: 'region', sum: 'aggregated',
};

function describeItem(run, item) {
    const [start, end] = [startOf(run, item), endOf(run, item)];
    const when = make('span.faint', `\n${duration(end - start)}, from ${moment(start, 1e3)}`);
    if (item >= 0)
        return [...callSummary(run.call(item)), when];
    const {kind, name, detail, call} = run.slices[~item];
    if (kind === 'sum')
        return [make('b', `${grouped(name)} aggregated`), `, busy for ${duration(detail)}`, when];
    return [make('b', run.strings[name]), `\n${run.strings[detail]}`,
        call && `, enqueued by call ${call}`, when];
}

function showLegend(kinds) {
    for (const [kind, label] of Object.entries(LEGEND).filter(([used]) => kinds.has(used))) {
        const swatch = make('i');
        swatch.style.background = `var(--${kind})`;
        byId('legend').append(make('span', swatch, label));
    }
}

export class Timeline {
    constructor(runs, choose) {
        const {rows, height} = layOutRows(runs);
        const ends = rows.filter(row => row.items).map(({run, items}) =>
            run.offset_ns + Math.max(run.duration_ns, endOf(run, items[items.length - 1])));
        Object.assign(this, {rows, choose, canvas: byId('canvas'), chosen: [], from: 0});
        this.to = this.length = 1.01 * ends.reduce((a, b) => Math.max(a, b), SHORTEST_VIEW_NS);
        this.redraw = onceAFrame(() => this.draw());
        byId('tracks-extent').style.height = `${height}px`;
        showLegend(kindsIn(rows));
        this.listen();
        this.draw();
    }

    listen() {
        const on = (target, type, action) =>
            target.addEventListener(type, action.bind(this), {passive: false});
        on(byId('zoom-in'), 'click', () => this.zoom(2));
        on(byId('zoom-out'), 'click', () => this.zoom(0.5));
        on(byId('zoom-all'), 'click', () => this.look(0, this.length));
        on(byId('tracks'), 'scroll', this.redraw);
        on(window, 'resize', this.redraw);
        on(this.canvas, 'wheel', this.wheel);
        on(this.canvas, 'keydown', this.key);
        on(this.canvas, 'dblclick', event => this.zoom(event.shiftKey ? 0.25 : 4, event.offsetX));
        on(this.canvas, 'pointerdown', this.press);
        on(this.canvas, 'pointermove', event => this.grip ? this.drag(event) : this.point(event));
        on(this.canvas, 'pointerup', this.release);
        on(this.canvas, 'pointercancel', () => this.grip = null);
        on(this.canvas, 'pointerleave', () => byId('tip').hidden = true);
    }

    draw() {
        const {clientWidth: width, clientHeight: height, scrollTop} = byId('tracks');
        const {from, to} = this;
        if (width <= GUTTER)
            return;
        this.canvas.style.height = `${height}px`;
        this.painter = new Painter(this.canvas, {from, to, width, height, scrollTop});
        this.painter.paint(this.rows, this.chosen);
        byId('shown').textContent = `${duration(to - from)} shown`;
    }

    look(from, span) {
        span = Math.min(Math.max(span, SHORTEST_VIEW_NS), this.length);
        this.from = Math.min(Math.max(from, 0), this.length - span);
        this.to = this.from + span;
        byId('tip').hidden = true;
        this.redraw();
    }

    // The time under `x` stays where it is.
    zoom(factor, x) {
        const share = x === undefined ? 0.5 : (x - GUTTER) / (this.canvas.clientWidth - GUTTER);
        const old = this.to - this.from;
        const span = Math.max(old / factor, SHORTEST_VIEW_NS);
        this.look(this.from + share * (old - span), span);
    }

    move(pixels) {
        const span = this.to - this.from;
        this.look(this.from + pixels * span / (this.canvas.clientWidth - GUTTER), span);
    }

    // A plain wheel is left to scroll the page.
    wheel(event) {
        if (event.ctrlKey || event.metaKey)
            this.zoom(2 ** (Math.min(Math.max(-event.deltaY, -40), 40) / 60), event.offsetX);
        else if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
            this.move(event.deltaX);
        else
            return;
        event.preventDefault();
    }

    key(event) {
        const factor = {'+': 2, '=': 2, 'w': 2, '-': 0.5, 's': 0.5}[event.key];
        const pixels = {ArrowLeft: -100, a: -100, ArrowRight: 100, d: 100}[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey)
            return;
        if (factor)
            this.zoom(factor);
        else if (pixels)
            this.move(pixels);
    }

    press(event) {
        this.grip = {first: event.clientX, last: event.clientX};
        this.canvas.setPointerCapture(event.pointerId);
    }

    drag(event) {
        this.move(this.grip.last - event.clientX);
        this.grip.last = event.clientX;
    }

    release(event) {
        const isClick = this.grip && Math.abs(event.clientX - this.grip.first) < REACH;
        this.grip = null;
        const {run, position} = isClick && this.find(event) || {};
        if (position && position() >= 0)
            this.choose(run, position());
    }

    // What lies under the pointer: its `words`, and a function for the `position` of its call.
    find({offsetX: x, offsetY}) {
        const y = offsetY + byId('tracks').scrollTop;
        const row = this.rows.find(({top, height}) => y >= top && y < top + height);
        if (!row || x < GUTTER || row.type === 'title')
            return row && row.label ? {words: [row.label]} : null;
        const {run} = row;
        const [early, time, late] = [-REACH, 0, REACH].map(d => this.painter.time(run, x + d));
        if (row.type === 'memory') {
            const step = run.memory[firstPassing(0, run.memory.length,
                i => run.memory[i][0] > time) - 1];
            return {words: [`${size(step ? step[2] : 0)} of device memory`]};
        }
        if (row.type === 'marks') {
            const near = run.marks.filter(mark => mark.time >= early && mark.time <= late);
            const mark = near.find(({kind}) => kind === 'fault') || near[0];
            return mark && {run, words: [make('b', mark.name), `\n${mark.detail}`],
                position: () => run.positionOf(mark.call)};
        }
        const next = firstPassing(0, row.items.length, i => endOf(run, row.items[i]) >= time);
        const item = [row.items[next], row.items[next - 1]].find(near =>
            near !== undefined && startOf(run, near) <= late && endOf(run, near) >= early);
        return item !== undefined && {run, words: describeItem(run, item),
            position: () => item >= 0 ? item : run.positionOf(run.slices[~item].call)};
    }

    point(event) {
        const [tip, found] = [byId('tip'), this.find(event)];
        tip.hidden = !found;
        if (!found)
            return;
        tip.replaceChildren(make('pre', found.words));
        tip.style.left = tip.style.top = '0';
        const within = (wish, room) => `${Math.max(0, Math.min(wish, room - 20))}px`;
        tip.style.top = within(event.clientY + 18, innerHeight - tip.offsetHeight);
        tip.style.left = within(event.clientX + 12, innerWidth - tip.offsetWidth);
    }

    select(run, position) {
        const index = run.flags(position) & LINE.CALLBACK ? NaN : run.calls.index[position];
        const command = run.slices.findIndex(slice => slice.call === index);
        this.chosen = (command < 0 ? [position] : [position, ~command]).map(item =>
            ({item, row: this.rows.find(row =>
                row.run === run && row.items && row.items.includes(item))}));
        this.redraw();
    }

    scrollTo(run) {
        const first = this.rows.find(row => row.run === run);
        byId('tracks').scrollTop = first ? first.top - AXIS_HEIGHT : 0;
    }

    // Fills the middle third of the view with the selection.
    reveal() {
        const {run, top} = this.chosen[0].row;
        const start = startOf(run, this.chosen[0].item);
        const end = Math.max(...this.chosen.map(({item}) => endOf(run, item)));
        const span = Math.max(3 * (end - start), SHORTEST_VIEW_NS);
        this.look(run.offset_ns + (start + end - span) / 2, span);
        byId('tracks').scrollTop = top - byId('tracks').clientHeight / 2;
        byId('timeline').scrollIntoView();
    }
}
