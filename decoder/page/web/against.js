// Two runs side by side: their calls around the first divergence, then what `cltrace diff` says.
import {callSummary, fpLines} from './calls.js';
import {byId, make, styled, unstyled} from './dom.js';

const CALLS_BEFORE = 3;
const CALLS_AFTER = 3;

function stepRow(run, position, isDivergent) {
    const call = run.call(position);
    return make(isDivergent ? 'pre.step.chosen' : 'pre.step', callSummary(call),
        isDivergent && make('span.warning', `\n${fpLines(call)}`));
}

function sideCard(run, place) {
    const found = run.positionOf(place.index, place.is_callback);
    const centre = found < 0 ? run.calls.count : found;
    const end = Math.min(centre + CALLS_AFTER + 1, run.calls.count);
    const steps = [];
    for (let position = Math.max(centre - CALLS_BEFORE, 0); position < end; position++)
        steps.push(stepRow(run, position, position === centre && place.has_call));
    if (!place.has_call) {
        steps.splice(Math.min(centre, CALLS_BEFORE), 0,
            make('pre.step.chosen.faint', 'does not make this call'));
    }
    return make('div.card', make('h3.padded', run.label), steps, end === run.calls.count &&
        make(run.ended_badly ? 'pre.step.bad' : 'pre.step.faint', `Ending: ${run.ending}`));
}

// In the text, a paragraph is a heading and then lines, most of which start with their side.
function differenceRow(paragraph) {
    const [heading, ...lines] = paragraph.split('\n');
    const sideOf = line => (/^ {2}([AB]) {2}/.exec(unstyled(line)) || [])[1];
    const column = side => make('pre', lines.filter(line => sideOf(line) === side)
        .map(line => unstyled(line).slice(side ? 5 : 2)).join('\n'));
    return make('div.padded.difference', make('p', styled(heading)),
        make('div.sides', column('A'), column('B')), column(undefined));
}

export function showAgainst(against, runs) {
    const section = byId('against');
    section.hidden = byId('against-link').hidden = false;
    if (against.divergence) {
        section.firstChild.textContent = 'Where the runs first diverge';
        section.append(make('div.sides',
            runs.map((run, side) => sideCard(run, against.divergence[side]))));
    } else {
        section.append(make('div.sides', runs.map(run => make('h3.card.padded', run.label))));
    }
    const paragraphs = against.text.trimEnd().split('\n\n').slice(1);
    section.append(paragraphs.length ? make('div.card', paragraphs.map(differenceRow)) :
        make('p.card.padded.good', 'The runs do not differ in meaning.'));
    if (!against.complete)
        section.append(make('p.notice', 'A trace has a gap, so some calls were not compared.'));
}
