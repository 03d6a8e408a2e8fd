// usage: node checks.mjs CHECK PAGE HOSTILE-TEXT
// What tests/scenarios/report.sh checks in the browser.
import assert from 'assert/strict';
import {Browser} from './browser.mjs';

const [check, path, hostileText] = process.argv.slice(2);
const page = new Browser();
const CONTROL = 2;

const picture = () => page.run(() => document.getElementById('canvas').toDataURL());
const expectText = async (selector, pattern) => assert.match(await page.text(selector), pattern);

// The tips that the pointer meets on its way down the middle of the timeline.
async function tipsInTheMiddle() {
    const {x, y, width, height} = await page.box('#canvas');
    const tips = [];
    for (let down = 30; down < height; down += 20) {
        await page.mouse('mouseMoved', x + width / 2 + 85, y + down);
        tips.push(await page.text('#tip:not([hidden])'));
    }
    return tips.join('\n');
}

async function hostile() {
    await page.search('onerror=alert');
    await page.until('#matches', /^\d+ of/);
    await expectText('#rows', /clCreateKernel\(.*<\/script><img/);
    await page.search('NDRange onerror');
    await page.until('#matches', /^1 of/);
    await expectText('#rows', /clEnqueueNDRangeKernel/);
    await page.click('#rows .call');
    await page.click('#detail button');
    await tipsInTheMiddle();
    for (const selector of ['#table-kernels', '#detail', '#sources', '#facts'])
        assert.ok((await page.text(selector)).includes(hostileText.slice(0, 36)), selector);
    assert.equal(await page.run(() => document.images.length + document.scripts.length), 2);
}

async function zoom() {
    const [whole, wholeSpan] = [await picture(), await page.text('#shown')];
    const {x, y, width} = await page.box('#canvas');
    await page.mouse('mouseWheel', x + width / 2, y + 40,
        {deltaX: 0, deltaY: -100, modifiers: CONTROL});
    await page.until('#shown', new RegExp(`^(?!${wholeSpan})`));
    assert.notEqual(await picture(), whole);
    await page.click('#zoom-all');
    assert.equal(await page.text('#shown'), wholeSpan);
    assert.equal(await picture(), whole);
}

async function million() {
    await expectText('#matches', /^1,000,0\d\d calls$/);
    await expectText('.notice', /^$/);
    await zoom();
    await page.run(() => document.getElementById('list').scrollTop = 1e9);
    await page.until('#rows .call:last-child', /^10000\d\d/);
    assert.equal(await page.run(() => document.querySelectorAll('#rows .call').length), 20);

    await page.search('setkernelarg CL_SUCCESS');
    await page.until('#matches', /^1,000,000 of/);
    // The view stops at the run's ends, so only a call far from both comes to its middle.
    await page.search('arg_value=500000');
    await page.until('#matches', /^1 of/);
    await page.click('#rows .call');
    await page.click('#detail button');
    assert.match(await tipsInTheMiddle(), /clSetKernelArg.*arg_value=500000\)/);
}

async function aggregated() {
    await expectText('.notice', /aggregates [\d,]+ other calls and [1-9][\d,]* commands/);
    await page.click('#only-failed');
    await expectText('#rows', /^8\d\d\d.*clSetKernelArg.*never returned/);
    await expectText('#legend', /never returned.*kernelaggregated$/);
    await expectText('#table-sites .bad', /1/);
    await page.click('#table-functions th button');
    await expectText('#table-functions tbody tr:first-child', /^clBuildProgram/);
    await page.click('#table-functions th:nth-child(2) button');
    await expectText('#table-functions tbody tr:first-child', /^clSetKernelArg/);
}

async function stuck() {
    await expectText('.caveat', /^1 command had not been seen to finish/);
    await page.search('NDRange slow');
    await page.until('#matches', /^1 of/);
    await page.click('#rows .call');
    await expectText('#detail', /slow not seen to finish/);
    await expectText('#table-devices th.share', /^in use$/);

    const siteRows = () =>
        page.run(() => document.querySelectorAll('#table-sites td.share').length);
    assert.equal(await siteRows(), 10);
    await page.click('#table-sites .more button');
    assert.ok(await siteRows() > 10);
}

async function ranks() {
    await expectText('#run option:last-child:checked', /10.cltrace$/);
    assert.ok(await page.run(() => document.getElementById('tracks').scrollTop) > 0);
}

async function against() {
    await expectText('#findings', /^Findingserror \[fp-trap\]/);
    await expectText('#against .card:first-child > .chosen', /never returned[^]*MXCSR 1900/);
    await expectText('#against .card:last-child > .chosen', /CL_SUCCESS[^]*MXCSR 1F80/);
    await expectText('.difference:first-child .sides > :first-child', /^x87 1372/);
    await expectText('.difference:first-child .sides > :last-child', /^x87 037F/);
    assert.match(await page.run(() => document.getElementById('findings').innerText),
        /^ +SetExceptionMask\(.*\);$/m);
    await page.click('#findings .link');
    await expectText('#detail', /SIGFPE FPE_FLTINV/);

    const light = await picture();
    await page.send('Emulation.setEmulatedMedia',
        {features: [{name: 'prefers-color-scheme', value: 'dark'}]});
    await page.until('html.dark nav', /cltrace/);
    await page.nextFrame();
    assert.notEqual(await picture(), light);
}

async function main() {
    try {
        await page.open(path);
        await {hostile, million, aggregated, stuck, ranks, against}[check]();
        assert.deepEqual(page.problems, []);
        assert.equal(page.requests.length, 1, `it asked for more than itself: ${page.requests}`);
    } finally {
        await page.close();
    }
}

main();
