// The searchable list of calls. Only the rows in view exist.
import {button, byId, make, onceAFrame, term} from './dom.js';
import {LINE, WENT_WRONG} from './run.js';
import {counted, duration, grouped} from './text.js';

const ROW_HEIGHT = 22;
const ROWS_IN_VIEW = 20;
// Browsers cap an element's height, so a longer list scrolls faster.
const TALLEST_LIST = 8e6;
const SEARCH_DELAY_MS = 120;

const kernelText = call => call.kernel && make('span.name', ` ${call.kernel} `);
const callText = call => [make('b', call.name), kernelText(call), `(${call.pieces.join(', ')})`];
const outcomeText = call => make(call.flags & WENT_WRONG ? 'span.bad' : 'span.good', call.outcome);
const tookText = call => call.flags & LINE.UNRETURNED ? '' : duration(call.took);
const indexText = call => call.flags & LINE.CALLBACK ? 'callback' : String(call.index);

export function callSummary(call) {
    const link = call.flags & LINE.UNRETURNED ? ' ... ' : ' = ';
    return [make('span.faint', `${indexText(call)} `), ...callText(call), link, outcomeText(call)];
}

export function fpLines(call) {
    const isChanged = call.fpAfter !== call.fpBefore;
    return `FP on entry: ${call.fpBefore}` + (isChanged ? `\nFP on return: ${call.fpAfter}` : '');
}

function callRow(call) {
    return make('div.call',
        make('span.faint', indexText(call)),
        make('span.faint', call.thread.replace('thread ', 't')),
        make('span.faint', (call.start / 1e9).toFixed(6)),
        make('span', '  '.repeat(call.depth), callText(call)),
        outcomeText(call),
        make('span', tookText(call)),
        make(call.flags & LINE.FP_NEWS ? 'span.warning.strong' : 'span.faint',
            call.fpAfter.split(':')[0]));
}

function callDetail(run, position, reveal) {
    const call = run.call(position);
    const index = call.flags & LINE.CALLBACK ? NaN : call.index;
    const marks = run.marks.filter(mark => mark.call === index);
    const fault = marks.find(({kind}) => kind === 'fault');
    const mishap = marks.find(({kind}) =>
        kind === 'unfinished' || (kind === 'error' && !(call.flags & LINE.FAILED)));
    const command = run.slices.find(slice => slice.call === index);
    return [
        term('call', make('pre', callSummary(call))),
        term('from', make('pre', `${call.site}, on ${call.thread}`)),
        term('FP state', make('pre', fpLines(call))),
        fault ? term('fault', make('pre.bad', fault.detail)) : [],
        mishap ? term('on the device', make('pre.bad', `${mishap.name}: ${mishap.detail}`)) : [],
        command ? term('on the device', make('pre', `${run.strings[command.name]}, ` +
            `${run.strings[command.detail]}: ${duration(command.end - command.start)}`)) : [],
        term('', button('button.link', 'Show on the timeline', () => reveal(run, position))),
    ].flat();
}

export class CallList {
    // `choose` is told of a click on a call, and `reveal` of a wish to see it on the timeline.
    constructor(choose, reveal) {
        Object.assign(this, {choose, reveal, list: byId('list'), chosen: -1});
        this.list.addEventListener('scroll', onceAFrame(() => this.draw()));
        this.list.addEventListener('keydown', event => this.step(event));
        byId('only-failed').addEventListener('change', () => this.filter());
        byId('search').addEventListener('input', () => {
            clearTimeout(this.timer);
            this.timer = setTimeout(() => this.filter(), SEARCH_DELAY_MS);
        });
    }

    show(run) {
        this.run = run;
        this.hasCallbacks = run.hasCallbacks();
        this.chosen = -1;
        byId('detail').hidden = true;
        this.filter();
    }

    filter() {
        this.found = this.run.search(byId('search').value, byId('only-failed').checked);
        const [count, listed] = [this.found.length, this.run.calls.count];
        byId('matches').textContent = (count < listed ? `${grouped(count)} of ` : '') +
            counted(listed, 'call') + (this.hasCallbacks ? ' and callbacks' : '') +
            (this.run.summed_calls ? `; ${grouped(this.run.summed_calls)} more not listed` : '');
        byId('list-extent').style.height = `${Math.min(count * ROW_HEIGHT, TALLEST_LIST)}px`;
        this.list.scrollTop = 0;
        this.draw();
    }

    pixelsARow() {
        const hiddenRows = this.found.length - ROWS_IN_VIEW;
        const range = this.list.scrollHeight - this.list.clientHeight;
        return hiddenRows > 0 ? range / hiddenRows : ROW_HEIGHT;
    }

    firstInView() {
        return Math.round(this.list.scrollTop / this.pixelsARow());
    }

    draw() {
        const first = this.firstInView();
        const positions = Array.from(this.found.subarray(first, first + ROWS_IN_VIEW));
        byId('rows').replaceChildren(...positions.map(position => {
            const row = callRow(this.run.call(position));
            row.classList.toggle('chosen', position === this.chosen);
            row.addEventListener('click', () => this.choose(this.run, position));
            return row;
        }));
    }

    step(event) {
        const direction = {ArrowDown: 1, ArrowUp: -1}[event.key];
        const position = this.found[this.found.indexOf(this.chosen) + direction];
        if (position !== undefined) {
            event.preventDefault();
            this.choose(this.run, position);
        }
    }

    select(position) {
        if (!this.found.includes(position)) {
            byId('search').value = '';
            byId('only-failed').checked = false;
            this.filter();
        }
        this.chosen = position;
        const row = this.found.indexOf(position);
        if (row < this.firstInView() || row >= this.firstInView() + ROWS_IN_VIEW)
            this.list.scrollTop = (row - ROWS_IN_VIEW / 2) * this.pixelsARow();
        this.draw();
        byId('detail').hidden = false;
        byId('detail').replaceChildren(...callDetail(this.run, position, this.reveal));
    }
}
