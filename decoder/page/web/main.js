// Puts the page together, and keeps the timeline and the list on the same call.
import {showAgainst} from './against.js';
import {CallList} from './calls.js';
import {byId, make} from './dom.js';
import {Run} from './run.js';
import {showFindings, showHeadline, showSources, showSurroundings} from './sections.js';
import {showTables} from './tables.js';
import {baseName} from './text.js';
import {Timeline} from './timeline.js';

function unpackRuns(data) {
    // Rank 2 comes before rank 10.
    if (!data.against)
        data.runs.sort((a, b) => a.path.localeCompare(b.path, 'en', {numeric: true}));
    return data.runs.map((packed, position) => {
        const side = data.against ? `${'AB'[position]}: ` : '';
        return new Run({...packed, label: `${side}${packed.name}, ${baseName(packed.path)}`});
    });
}

function followTheme(redraw) {
    const system = matchMedia('(prefers-color-scheme: dark)');
    const darken = isDark => {
        document.documentElement.classList.toggle('dark', isDark);
        redraw();
    };
    system.addEventListener('change', () => darken(system.matches));
    byId('theme').addEventListener('click', () => darken(undefined));
    darken(system.matches);
}

function showPage(data) {
    const runs = unpackRuns(data);
    const subjects = data.against ? runs.slice(0, 1) : runs;
    const timeline = new Timeline(runs, choose);
    const list = new CallList(choose, () => timeline.reveal());

    function showRun(run) {
        byId('run').selectedIndex = runs.indexOf(run);
        showSurroundings(run);
        showSources(run);
        list.show(run);
    }

    function turnTo(run) {
        showRun(run);
        timeline.scrollTo(run);
    }

    function choose(run, position) {
        if (run !== list.run)
            showRun(run);
        list.select(position);
        timeline.select(run, position);
    }

    followTheme(timeline.redraw);
    showHeadline(data, runs, subjects);
    showFindings(data.findings, subjects, (run, position) => {
        choose(run, position);
        byId('calls').scrollIntoView();
    });
    if (data.against)
        showAgainst(data.against, runs);
    showTables(data.summary);
    byId('run').append(...runs.map(run => make('option', run.label)));
    byId('run').hidden = runs.length === 1;
    byId('run').addEventListener('change', () => turnTo(runs[byId('run').selectedIndex]));
    turnTo(subjects.find(run => run.ended_badly) || runs[0]);
}

showPage(JSON.parse(byId('data').textContent));
