// Building the page. Strings only ever become text nodes, so nothing in a trace is markup.

export const byId = id => document.getElementById(id);

// make('p.faint', 'text', node, ...). A child that is false or empty is left out.
export function make(selector, ...children) {
    const [tag, ...classes] = selector.split('.');
    const element = document.createElement(tag);
    element.classList.add(...classes);
    for (const child of children.flat().filter(Boolean))
        element.append(child);
    return element;
}

export function button(selector, label, action) {
    const element = make(selector, label);
    element.addEventListener('click', action);
    return element;
}

export const term = (label, ...content) => [make('dt', label), make('dd', ...content)];

// The terminal colours of decoder/output/writer.c.
const STYLES = {
    '0;1': 'strong', '0;2': 'faint', '1;31': 'bad', '0;32': 'good', '0;33': 'warning',
    '0;36': 'name',
};

function stretches(text) {
    return `0m${text}`.split('\u001b[').map(stretch => {
        const end = stretch.indexOf('m');
        return {style: STYLES[stretch.slice(0, end)], text: stretch.slice(end + 1)};
    });
}

export const unstyled = line => stretches(line).map(({text}) => text).join('');
export const styled = line => stretches(line)
    .map(({style, text}) => style ? make(`span.${style}`, text) : text);

// However often the result is called, `draw` runs once before the next frame.
export function onceAFrame(draw) {
    let isDue = false;
    return () => {
        if (isDue)
            return;
        isDue = true;
        requestAnimationFrame(() => {
            isDue = false;
            draw();
        });
    };
}
