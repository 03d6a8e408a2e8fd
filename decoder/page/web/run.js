// One trace's calls and slices, unpacked from what decoder/page/listing.c and lines.c wrote.

export const LINE = {
    CALLBACK: 1, FAILED: 2, UNRETURNED: 4, FP_NEWS: 8, ENQUEUES: 16, WAITS: 32, BUILDS: 64,
};
export const WENT_WRONG = LINE.FAILED | LINE.UNRETURNED;
export const SLICE_KINDS = ['kernel', 'transfer', 'call', 'region', 'sum'];

// A line's words. Its arguments follow them, each plus 1, and then a 0.
const [FLAGS, TRACK, DEPTH, NAME, KERNEL, OUTCOME, SITE, FP_BEFORE, FP_AFTER, ARGUMENTS] =
    Array(10).keys();

function unpack(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++)
        bytes[i] = text.charCodeAt(i);
    return bytes;
}

class Varints {
    constructor(base64) {
        this.bytes = unpack(base64);
        this.at = 0;
    }

    // Without shifts, which stop at 32 bits.
    next() {
        let number = 0;
        for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
            byte = this.bytes[this.at++];
            number += (byte & 127) * scale;
        }
        return number;
    }

    delta() {
        const coded = this.next();
        return coded % 2 ? -(coded + 1) / 2 : coded / 2;
    }

    hasMore() {
        return this.at < this.bytes.length;
    }
}

function unpackLines(base64, count) {
    const varints = new Varints(base64);
    const words = new Uint32Array(varints.bytes.length);
    const starts = new Uint32Array(count);
    for (let line = 0, at = 0; line < count; line++) {
        starts[line] = at;
        do
            words[at++] = varints.next();
        while (at - starts[line] <= ARGUMENTS || words[at - 1]);
    }
    return {words, starts};
}

function unpackCalls(base64, count) {
    const varints = new Varints(base64);
    const column = () => new Float64Array(count);
    const calls = {count, start: column(), end: column(), index: column(), line: column()};
    for (let i = 0, start = 0, index = 0, line = 0; i < count; i++) {
        calls.start[i] = start += varints.delta();
        calls.end[i] = start + varints.next();
        calls.index[i] = index += varints.delta();
        calls.line[i] = line += varints.delta();
    }
    return calls;
}

function unpackSlices(base64) {
    const varints = new Varints(base64);
    const slices = [];
    for (let start = 0, call = 0; varints.hasMore();) {
        slices.push({
            kind: SLICE_KINDS[varints.next()],
            track: varints.next(),
            depth: varints.next(),
            start: start += varints.delta(),
            end: start + varints.next(),
            name: varints.next(),
            detail: varints.next(),
            call: call += varints.delta(),
        });
    }
    return slices;
}

// A call is known by its position in the list; its index is the number that `print` gives it.
export class Run {
    constructor(packed) {
        Object.assign(this, packed);
        this.strings = new TextDecoder().decode(unpack(packed.strings)).split('\n');
        this.lines = unpackLines(packed.lines, packed.line_count);
        this.calls = unpackCalls(packed.calls, packed.call_count);
        this.slices = unpackSlices(packed.slices);
    }

    word(position, field) {
        return this.lines.words[this.lines.starts[this.calls.line[position]] + field];
    }

    flags(position) {
        return this.word(position, FLAGS);
    }

    track(position) {
        return this.word(position, TRACK);
    }

    depth(position) {
        return this.word(position, DEPTH);
    }

    functionName(position) {
        return this.strings[this.word(position, NAME)];
    }

    call(position) {
        const string = field => this.strings[this.word(position, field)];
        const pieces = [];
        for (let field = ARGUMENTS; this.word(position, field); field++)
            pieces.push(this.strings[this.word(position, field) - 1]);
        return {
            index: this.calls.index[position],
            start: this.calls.start[position],
            took: this.calls.end[position] - this.calls.start[position],
            flags: this.flags(position),
            depth: this.depth(position),
            thread: this.tracks[this.track(position) - 1].name,
            name: string(NAME),
            kernel: string(KERNEL),
            pieces: pieces.length ? pieces : ['...'],
            outcome: string(OUTCOME),
            site: string(SITE),
            fpBefore: string(FP_BEFORE),
            fpAfter: string(FP_AFTER),
        };
    }

    hasCallbacks() {
        return this.lines.starts.some(start => this.lines.words[start + FLAGS] & LINE.CALLBACK);
    }

    // -1 if it is not listed.
    positionOf(index, isCallback = false) {
        return this.calls.index.findIndex((other, position) =>
            other === index && Boolean(this.flags(position) & LINE.CALLBACK) === isCallback);
    }

    // Strings and lines are each tried once, however many calls share them.
    dropLinesWithout(word, isDropped) {
        // mem#1 should not find mem#12.
        const end = /#\d+$/.test(word) ? '\\b' : '';
        const pattern = new RegExp(word.replace(/[^\w]/g, '\\$&') + end, 'i');
        const has = new Uint8Array(this.strings.length);
        this.strings.forEach((string, number) => has[number] = pattern.test(string));
        const {words, starts} = this.lines;
        starts.forEach((start, line) => {
            let found = 0;
            for (let at = start + NAME; at < start + ARGUMENTS; at++)
                found |= has[words[at]];
            for (let at = start + ARGUMENTS; words[at]; at++)
                found |= has[words[at] - 1];
            isDropped[line] |= !found;
        });
    }

    // The positions of the calls in which each of the query's words occurs.
    search(query, onlyFailed) {
        const isDropped = new Uint8Array(this.lines.starts.length);
        for (const word of query.split(/[\s,()]+/).filter(Boolean))
            this.dropLinesWithout(word, isDropped);
        const found = new Uint32Array(this.calls.count);
        let count = 0;
        for (let position = 0; position < this.calls.count; position++) {
            if (!isDropped[this.calls.line[position]] &&
                (!onlyFailed || this.flags(position) & WENT_WRONG))
                found[count++] = position;
        }
        return found.subarray(0, count);
    }
}
