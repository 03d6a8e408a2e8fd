// The parts of the page that are only text: headline, findings, surroundings and sources.
import {button, byId, make, styled, term, unstyled} from './dom.js';
import {baseName, counted, duration, grouped, size} from './text.js';

const INFO_LABEL_WIDTH = 13;
const OPEN_SOURCES = 2;

function figures(runs, summary) {
    const span = Math.max(...runs.map(run => run.offset_ns + run.duration_ns));
    const figure = (label, amount, format, isAlwaysShown) =>
        (amount > 0 || isAlwaysShown) &&
        make('div', make('b', format(amount)), make('span.faint', label));
    return make('div.figures',
        figure(summary.calls === 1 ? 'call' : 'calls', summary.calls, grouped, true),
        figure('failed', summary.errors, grouped, true),
        figure('never returned', summary.unreturned, grouped),
        figure('traced', span, duration, true),
        figure('building', summary.build_ns, duration),
        figure(summary.blocked_ns > span ? 'blocked, over all threads' : 'host blocked',
            summary.blocked_ns, duration),
        figure('device busy', summary.busy_ns, duration),
        figure('peak device memory', summary.peak_memory_bytes, size));
}

function notices(runs, summary, limit) {
    const sum = key => runs.reduce((total, run) => total + run[key], 0);
    const [calls, others] = [sum('summed_calls'), sum('summed_others')];
    return [
        !summary.complete && 'Records are missing from the trace, so the counts are too low.',
        calls + others && `This page lists about ${counted(limit, 'call')}: the first, the last, ` +
            `and some that failed or took long. It aggregates ${counted(calls, 'other call')} ` +
            `and ${grouped(others)} commands and regions on the timeline, and a search does not ` +
            'find them. The findings and tables cover every call.',
        sum('stripped') && `${counted(sum('stripped'), 'call')} are listed without arguments, ` +
            'to keep the page small enough to open.',
        sum('omitted_marks') && `The timeline leaves out ${counted(sum('omitted_marks'), 'mark')}.`,
    ].filter(Boolean).map(text => make('p.notice', text));
}

// `subjects` are the runs that the findings and tables are about.
export function showHeadline(data, runs, subjects) {
    const shown = subjects.find(run => run.ended_badly) || subjects[0];
    const others = subjects.length - 1;
    const title = shown.name + (others ? ` and ${grouped(others)} more` : '');
    document.title = `${title} - cltrace report`;
    byId('headline').append(make('h1', title),
        make(shown.ended_badly ? 'p.bad' : 'p.faint', `Ending: ${shown.ending}`),
        figures(subjects, data.summary), ...notices(runs, data.summary, data.limit));
    byId('footer').append(`Written by cltrace ${data.version}`);
}

function findingCard(finding, runs, choose) {
    const run = runs.find(candidate => candidate.path === finding.trace) || runs[0];
    const links = finding.calls.map(index => {
        const position = run.positionOf(index);
        return position >= 0 &&
            button('button.link', `call ${index}`, () => choose(run, position));
    });
    const card = make('details.card.finding',
        make('summary', make('b', `${finding.severity} [${finding.id}]`),
            make('span.strong', finding.message), ' ', links),
        make('dl',
            runs.length > 1 && term('trace', baseName(run.path)),
            finding.evidence.length && term('evidence', make('pre', finding.evidence.join('\n'))),
            finding.fix && term('fix', finding.fix)));
    card.dataset.severity = finding.severity;
    card.open = finding.severity !== 'note';
    return card;
}

export function showFindings(findings, runs, choose) {
    byId('findings').append(...findings.map(finding => findingCard(finding, runs, choose)));
    if (!findings.length)
        byId('findings').append(make('p.card.padded.good', 'No findings.'));
}

// `cltrace info` gives a label and a value on each line.
export function showSurroundings(run) {
    byId('facts').replaceChildren(...run.info.trimEnd().split('\n').flatMap(line => {
        const label = unstyled(line).slice(0, INFO_LABEL_WIDTH).trim();
        const value = line.replace(label, '').replace(/ +/, '');
        return term(label, make('pre', styled(value)));
    }));
}

function sourceCard(source, isOpen) {
    const lines = source.text.replace(/\n$/, '').split('\n');
    const card = make('details.card.source', make('summary', make('b', source.program),
        source.failed && make('span.bad', ' did not build'),
        make('span.faint', ` from call ${source.call}, ${counted(lines.length, 'line')}, ` +
            counted(source.builds, 'build') +
            (source.programs > 1 ? `, shared by ${source.programs} programs` : ''))));
    const fill = () => card.append(make('div',
        source.log && make('pre.padded', source.log.trimEnd()),
        make('div.code', make('pre.faint', lines.map((_, i) => i + 1).join('\n')),
            make('pre', source.text))));
    card.addEventListener('toggle', fill, {once: true});
    card.open = isOpen;
    return card;
}

export function showSources(run) {
    const firstFailed = run.sources.find(source => source.failed);
    const cards = run.sources.map(source =>
        sourceCard(source, source === firstFailed || run.sources.length <= OPEN_SOURCES));
    if (run.omitted_sources) {
        cards.push(make('p.notice', `The sources of ${counted(run.omitted_sources, 'program')} ` +
            "are left out; 'cltrace extract' writes them all."));
    }
    if (!cards.length)
        cards.push(make('p.card.padded.faint', 'No program was made from source.'));
    byId('source-list').replaceChildren(...cards);
}
