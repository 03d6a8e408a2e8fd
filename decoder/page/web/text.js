// Quantities in words, as the commands give them.

function quantity(amount, step, units) {
    let unit = 0;
    for (; amount >= step && unit < units.length - 1; unit++)
        amount /= step;
    const decimals = unit ? (amount < 10) + (amount < 100) : 0;
    const cut = Math.floor(amount * 10 ** decimals + 1e-6) / 10 ** decimals;
    return `${cut.toFixed(decimals)} ${units[unit]}`;
}

export const duration = ns => quantity(ns, 1000, ['ns', 'us', 'ms', 's']);
export const size = bytes => quantity(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
export const rate = bytes => quantity(bytes, 1000, ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s']);
export const grouped = number => number.toLocaleString('en-US');
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;

// A time since the start, with enough digits to tell apart times that differ by `step`.
export function moment(ns, step) {
    const [unit, scale] = [['s', 1e9], ['ms', 1e6], ['us', 1e3], ['ns', 1]]
        .find(([, one]) => Math.max(ns, step, 1) >= one);
    const decimals = Math.max(0, Math.ceil(Math.log10(scale / step) - 1e-9));
    return `${(ns / scale).toFixed(decimals)} ${unit}`;
}

// For names that come as they are from a trace: what could hide or reorder text becomes an escape.
export function visible(text) {
    return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
        character => `\\u${character.codePointAt(0).toString(16).padStart(4, '0')}`);
}

export const baseName = path => visible(path.split(/[/\\]/).pop());
