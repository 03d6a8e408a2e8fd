// Drives a headless Chromium through its debugging pipe.
import {spawn} from 'child_process';
import {once} from 'events';
import {mkdtempSync} from 'fs';
import {pathToFileURL} from 'url';

const FLAGS = [
    '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
    '--disable-background-networking', '--disable-component-update', '--remote-debugging-pipe',
    '--window-size=1300,1000', '--host-resolver-rules=MAP * ~NOTFOUND',
    // Chromium does not start as root with its sandbox.
    ...process.getuid() === 0 ? ['--no-sandbox'] : [],
];
const PATIENCE_MS = 30000;

export class Browser {
    constructor() {
        this.child = spawn('chromium', [...FLAGS, `--user-data-dir=${mkdtempSync('profile-')}`],
            {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
        this.answers = [];
        this.problems = []; // exceptions, console errors and dialogs
        this.requests = [];
        let unread = '';
        this.child.stdio[4].setEncoding('utf8').on('data', text => {
            const messages = (unread + text).split('\0');
            unread = messages.pop();
            messages.forEach(message => this.receive(JSON.parse(message)));
        });
    }

    receive({id, method, params, result, error}) {
        if (id)
            this.answers[id - 1](result, error);
        else if (method === 'Network.requestWillBeSent')
            this.requests.push(params.request.url);
        else if (/exceptionThrown|entryAdded|DialogOpening/.test(method))
            this.problems.push(JSON.stringify(params));
    }

    send(method, params = {}, sessionId = this.session) {
        return new Promise((resolve, reject) => {
            const id = this.answers.push((result, error) =>
                error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result));
            this.child.stdio[3].write(`${JSON.stringify({id, method, params, sessionId})}\0`);
        });
    }

    async attach() {
        const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
        const target = await this.send('Target.attachToTarget', {targetId, flatten: true});
        this.session = target.sessionId;
        for (const domain of ['Page', 'Runtime', 'Log', 'Network'])
            await this.send(`${domain}.enable`);
    }

    async open(path) {
        await this.attach();
        await this.send('Page.navigate', {url: pathToFileURL(path).href});
        await this.until('#matches', /call/);
    }

    // Runs the function in the page.
    async run(action, ...values) {
        const {result, exceptionDetails} = await this.send('Runtime.evaluate', {
            expression: `(${action})(...${JSON.stringify(values)})`,
            awaitPromise: true,
            returnByValue: true,
        });
        if (exceptionDetails)
            throw new Error(result.description);
        return result.value;
    }

    // The text of each element that matches, a line each.
    text(selector) {
        return this.run(wanted => Array.from(document.querySelectorAll(wanted),
            element => element.textContent).join('\n'), selector);
    }

    async until(selector, pattern) {
        const deadline = Date.now() + PATIENCE_MS;
        for (let text; !pattern.test(text = await this.text(selector));) {
            if (this.problems.length || Date.now() > deadline)
                throw new Error(`${selector} is '${text}', not ${pattern}\n${this.problems}`);
            await new Promise(resolve => setTimeout(resolve, 20));
        }
    }

    nextFrame() {
        return this.run(() => new Promise(requestAnimationFrame));
    }

    // Scrolls to the element, and gives its place in the window.
    box(selector) {
        return this.run(wanted => {
            const element = document.querySelector(wanted);
            element.scrollIntoView({block: 'center'});
            return element.getBoundingClientRect().toJSON();
        }, selector);
    }

    async mouse(type, x, y, more = {}) {
        await this.send('Input.dispatchMouseEvent', {type, x, y, ...more});
        await this.nextFrame();
    }

    async clickAt(x, y) {
        for (const type of ['mousePressed', 'mouseReleased'])
            await this.mouse(type, x, y, {button: 'left', clickCount: 1});
    }

    async click(selector) {
        const {x, y, width, height} = await this.box(selector);
        await this.clickAt(x + width / 2, y + height / 2);
    }

    async search(text) {
        await this.click('#search');
        await this.run(() => document.getElementById('search').select());
        await this.send('Input.insertText', {text});
    }

    async close() {
        this.session = undefined;
        this.send('Browser.close');
        await once(this.child, 'exit');
    }
}
