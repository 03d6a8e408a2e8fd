// Draws one frame of the timeline. The work follows the pixels, not the calls.
import {moment, size} from './text.js';
import {AXIS_HEIGHT, endOf, firstPassing, kindOf, labelOf, startOf} from './tracks.js';

export const GUTTER = 170;
const TICK_SPACING = 130;
const NARROWEST_LABEL = 26;
const CHARACTER_WIDTH = 6.7;
const MARK_COLOURS = {
    fault: 'bad', error: 'bad', unfinished: 'warning', gap: 'warning', fp: 'warning', end: 'faint',
};
const MARK_ORDER = Object.keys(MARK_COLOURS);

export class Painter {
    // `view` has the times at the edges, `from` and `to`, and `width`, `height` and `scrollTop`.
    constructor(canvas, view) {
        const style = getComputedStyle(canvas);
        const colours = {};
        this.colour = name => colours[name] = colours[name] || style.getPropertyValue(`--${name}`);
        this.view = view;
        this.scale = (view.width - GUTTER) / (view.to - view.from);
        canvas.width = Math.round(view.width * devicePixelRatio);
        canvas.height = Math.round(view.height * devicePixelRatio);
        this.context = canvas.getContext('2d');
        this.context.scale(devicePixelRatio, devicePixelRatio);
        this.context.textBaseline = 'middle';
        this.context.font = `11px ${style.getPropertyValue('--mono')}`;
    }

    x(run, time) {
        const x = GUTTER + (run.offset_ns + time - this.view.from) * this.scale;
        return Math.min(Math.max(x, GUTTER - 10), this.view.width + 10);
    }

    time(run, x) {
        return this.view.from + (x - GUTTER) / this.scale - run.offset_ns;
    }

    box(colour, x, y, width, height) {
        this.context.fillStyle = this.colour(colour);
        this.context.fillRect(x, y, width, height);
    }

    text(colour, text, x, y, room = Infinity) {
        const most = Math.floor(room / CHARACTER_WIDTH);
        this.context.fillStyle = this.colour(colour);
        this.context.fillText(text.length > most ? `${text.slice(0, most - 1)}\u2026` : text, x, y);
    }

    ticks() {
        const rough = Math.max(TICK_SPACING / this.scale, 1);
        const power = 10 ** Math.floor(Math.log10(rough));
        const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
        const first = Math.ceil(this.view.from / step);
        return Array.from({length: Math.floor(this.view.to / step) - first + 1}, (_, i) => ({
            x: Math.round(GUTTER + ((first + i) * step - this.view.from) * this.scale),
            label: first + i ? moment((first + i) * step, step) : '0',
        }));
    }

    slice(row, item, y) {
        const {run} = row;
        const left = this.x(run, startOf(run, item));
        const width = this.x(run, endOf(run, item)) - left;
        const kind = kindOf(run, item);
        if (kind === 'sum') {
            const sum = run.slices[~item];
            this.context.globalAlpha = 0.3 + 0.7 * sum.detail / (sum.end - sum.start + 1);
        }
        if (width < 1)
            this.box(kind, Math.floor(left), y + 2, 1, row.height - 4);
        else
            this.box(kind, left, y + 2, width > 3 ? width - 0.6 : width, row.height - 4);
        this.context.globalAlpha = 1;
        const inset = Math.max(left, GUTTER) + 4;
        const room = left + width - inset;
        if (room > NARROWEST_LABEL) {
            this.text('on-slice', labelOf(run, item, room / CHARACTER_WIDTH), inset,
                y + row.height / 2, room);
        }
        return left + width;
    }

    slices(row, y) {
        const {run, items} = row;
        for (let i = -1, x = GUTTER; x < this.view.width;) {
            const time = this.time(run, x);
            i = firstPassing(i + 1, items.length, j => endOf(run, items[j]) >= time);
            if (i === items.length)
                break;
            x = Math.floor(this.slice(row, items[i], y)) + 1;
        }
    }

    // The gravest marks lie on top, and have the first choice of room for their names.
    marks({run, height}, y) {
        const shown = run.marks.map(mark => ({mark, x: this.x(run, mark.time)}))
            .filter(({x}) => x >= GUTTER && x <= this.view.width)
            .sort((a, b) => MARK_ORDER.indexOf(a.mark.kind) - MARK_ORDER.indexOf(b.mark.kind));
        const isMarked = new Uint8Array(this.view.width + 1);
        for (const {mark, x} of [...shown].reverse()) {
            this.context.fillStyle = this.colour(MARK_COLOURS[mark.kind]);
            this.context.fill(new Path2D(`M${x - 5} ${y + 5}h10l-5 ${height - 7}z`));
            isMarked.fill(1, x - 5, x + 6);
        }
        const isTaken = isMarked.slice();
        const named = new Set();
        for (const {mark, x} of shown) {
            // A name stands beside the cluster that its mark is in.
            const start = isMarked.lastIndexOf(0, x);
            const end = isMarked.indexOf(0, x);
            const width = mark.name.length * CHARACTER_WIDTH;
            const left = !named.has(start) && [end + 3, start - 2 - width].find(place =>
                place > GUTTER && place + width < this.view.width &&
                !isTaken.subarray(place - 1, place + width + 2).some(Boolean));
            if (!left)
                continue;
            this.box('card', left, y + 3, width, height - 6);
            this.text(MARK_COLOURS[mark.kind], mark.name, left, y + height / 2);
            isTaken.fill(1, left - CHARACTER_WIDTH, left + width + CHARACTER_WIDTH);
            named.add(start);
        }
    }

    memory({run, height, peak}, y) {
        const bar = (left, width, bytes) => {
            const filled = (height - 6) * bytes / peak;
            this.box('region', left, y + height - 2 - filled, width, filled);
        };
        run.memory.forEach(([time, most, last], i) => {
            const left = Math.floor(this.x(run, time));
            const [nextTime] = run.memory[i + 1] || [run.duration_ns];
            bar(left, 1, most);
            bar(left, Math.floor(this.x(run, nextTime)) - left, last);
        });
    }

    label(row, y) {
        const middle = y + row.height / 2;
        const isTitle = row.type === 'title';
        this.box(isTitle ? 'page' : 'card', 0, y, isTitle ? this.view.width : GUTTER, row.height);
        if (row.label)
            this.box('line', 0, y, this.view.width, 1);
        this.text(isTitle ? 'text' : 'faint', row.label, 14, row.peak ? middle - 7 : middle,
            (isTitle ? this.view.width : GUTTER) - 18);
        if (row.peak)
            this.text('faint', `peak ${size(row.peak)}`, 14, middle + 8);
    }

    // Outlines a call and its command, and joins them.
    selection(chosen) {
        const {context} = this;
        context.strokeStyle = this.colour('text');
        context.lineWidth = 1.5;
        const link = new Path2D();
        for (const {row, item} of chosen) {
            const left = this.x(row.run, startOf(row.run, item));
            const y = row.top - this.view.scrollTop;
            context.strokeRect(left, y + 2, this.x(row.run, endOf(row.run, item)) - left,
                row.height - 4);
            link.lineTo(left, y + row.height / 2);
        }
        context.stroke(link);
    }

    paint(rows, chosen) {
        const {width, height, scrollTop} = this.view;
        const ticks = this.ticks();
        const inView = rows.filter(row =>
            row.top + row.height > scrollTop && row.top < scrollTop + height);
        ticks.forEach(({x}) => this.box('line', x, 0, 1, height));
        for (const row of inView.filter(({type}) => type !== 'title'))
            this[row.type](row, row.top - scrollTop);
        this.selection(chosen);
        inView.forEach(row => this.label(row, row.top - scrollTop));
        this.box('card', 0, 0, width, AXIS_HEIGHT);
        for (const {x, label} of ticks) {
            this.box('line', x, 6, 1, AXIS_HEIGHT - 6);
            if (x + 5 + label.length * CHARACTER_WIDTH < width)
                this.text('faint', label, x + 5, AXIS_HEIGHT / 2 + 1);
        }
    }
}
