// An editor's sessions with `fabdb dap`: client.js NAME. test_adapter.py builds b.elf for each, in the current folder.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { DebugClient } = require('@vscode/debugadapter-testsupport');

const client = new DebugClient('fabdb', 'dap', 'fabdb', {}, true);
const launch = { program: path.resolve('b.elf') };
const kernel = path.resolve('k.w');
let output = '';
let threadId;

async function ask(command, args) {
  return (await client.send(command, args)).body;
}

async function frames() {
  return (await ask('stackTrace', { threadId })).stackFrames;
}

// Gives the stop as `REASON FUNCTION LINE`.
async function stopAfter(action) {
  const [{ body }] = await Promise.all([client.waitForEvent('stopped'), action()]);
  threadId = body.threadId;
  const [frame] = await frames();
  return `${body.reason} ${frame.name} ${frame.line}`;
}

const move = (command, more) => stopAfter(() => ask(command, { threadId, ...more }));
const start = (more) => stopAfter(() => Promise.all([client.configurationSequence(), client.launch({ ...launch, ...more })]));
const setLines = (file, ...breakpoints) => ask('setBreakpoints', { source: { path: path.resolve(file) }, breakpoints });

async function evaluate(expression, depth = 0) {
  return (await ask('evaluate', { expression, frameId: (await frames())[depth].id, context: 'repl' })).result;
}

async function variables(variablesReference, more) {
  const list = (await ask('variables', { variablesReference, ...more })).variables;
  return Object.fromEntries(list.map((variable) => [variable.name, variable]));
}

async function scope(number) {
  return variables((await ask('scopes', { frameId: (await frames())[0].id })).scopes[number].variablesReference);
}

const texts = (found) => Object.values(found).map(({ name, value }) => `${name} = ${value}`);

const sessions = {
  async stepsBothWays() {
    const [, , { body }] = await client.hitBreakpoint(launch, { path: kernel, line: 18 });
    assert.equal(body.stackFrames.length, 1);
    threadId = (await ask('threads')).threads[0].id;
    assert.equal(await move('stepIn'), 'step row_sum 7');
    assert.deepEqual((await frames()).map((frame) => frame.line), [7, 18]);
    assert.equal(await move('next'), 'step row_sum 8');
    assert.equal(await move('stepBack'), 'step row_sum 7');
    assert.equal(await move('stepOut'), 'step main 18');
    assert.equal(await move('continue'), 'breakpoint main 18');
    assert.equal(await evaluate('total'), '6');
    assert.equal(await move('reverseContinue'), 'breakpoint main 18');
    assert.equal(await evaluate('total'), '0');
    assert.equal(await move('next', { granularity: 'instruction' }), 'step main 18');
    await setLines('k.w');
    assert.equal(await move('reverseContinue'), 'entry main 16');
    output = '';
    const [exited] = await Promise.all([client.waitForEvent('exited'), client.waitForEvent('terminated'), ask('continue', { threadId })]);
    assert.equal(exited.body.exitCode, 0);
    assert.match(output, /row 0\n.*row 1\n.*row 2\nsimfabric stopped: IDLE/);
  },

  async showsVariables() {
    assert.equal(await start({ stopOnEntry: true }), 'entry main 16');
    const set = await setLines('k.w', { line: 10, condition: 'value == 12' }, { line: 99 }, { line: 21 });
    assert.deepEqual(set.breakpoints.map(({ verified, line }) => [verified, line]), [[true, 10], [false, undefined], [true, 22]]);
    assert.equal(await move('continue'), 'breakpoint row_sum 10');
    assert.deepEqual(texts(await scope(0)), ['values = {10, 11, 12, 13}', 'n = 4', 'sum = 21', 'k = 2', 'value = 12']);
    assert.equal(await evaluate('table[i][k]', 1).catch((error) => error.message), 'No symbol "k" in current context.');
    assert.equal(await evaluate('table[i][0] + 1', 1), '11');
    const { table, pair } = await scope(1);
    assert.deepEqual([table.type, table.indexedVariables], ['sp[3][4]', 3]);
    const rows = await variables(table.variablesReference, { filter: 'indexed', start: 2, count: 1 });
    assert.deepEqual(texts(rows), ['[2] = {20, 21, 22, 23}']);
    assert.equal((await variables(rows['[2]'].variablesReference))['[1]'].evaluateName, 'table[2][1]');
    assert.deepEqual(texts(await variables(pair.variablesReference)), ['count = 0', 'mean = 0']);
  },

  async watchesData() {
    await start({ stopOnEntry: true });
    const { dataId } = await ask('dataBreakpointInfo', { name: 'total' });
    await ask('setDataBreakpoints', { breakpoints: [{ dataId, condition: 'total > 10' }] });
    assert.equal(await move('continue'), 'data breakpoint main 20');
    assert.equal(await evaluate('total'), '52');
    assert.equal(await move('reverseContinue'), 'data breakpoint main 19');
    assert.equal(await evaluate('total'), '6');
  },

  async takesBreakpointsBeforeTheLaunch() {
    await ask('initialize', { adapterID: 'fabdb', linesStartAt1: false });
    const [early] = (await setLines('k.w', { line: 18 })).breakpoints;
    await ask('configurationDone');
    await assert.rejects(ask('launch', { program: 'absent.elf' }), /absent.elf: error: cannot find/);
    await assert.rejects(ask('launch', { ...launch, args: ['core=out'] }), /Item 1 of `args`/);
    await assert.rejects(ask('next', { threadId: 1 }), /No image has been launched/);
    const changed = client.waitForEvent('breakpoint');
    assert.equal(await stopAfter(() => ask('launch', launch)), 'breakpoint main 18');
    assert.equal(await evaluate('part'), '6');
    const { id, verified } = (await changed).body.breakpoint;
    assert.deepEqual([early.verified, id, verified], [false, early.id, true]);
  },

  async givesTheSourceThatWasBuilt() {
    const built = fs.readFileSync(kernel, 'utf8');
    fs.writeFileSync(kernel, `\n${built}`);
    await start({ stopOnEntry: true });
    const [{ source }] = await frames();
    assert.equal(source.path, undefined);
    assert.equal((await ask('source', { source, sourceReference: source.sourceReference })).content, built);
  },

  async staysAtADeadlock() {
    assert.equal(await start(), 'exception main 6');
    assert.match(await evaluate('why'), /^sender.w:6: stuck: \(0, 0\)/);
    await assert.rejects(evaluate('continue'), /the editor's own controls/);
    assert.deepEqual((await ask('threads')).threads.map((thread) => thread.name), ['(0, 0) sender', '(1, 0) receiver']);
    await ask('setFunctionBreakpoints', { breakpoints: [{ name: 'add' }] });
    assert.equal(await move('reverseContinue'), 'breakpoint add 5');
    assert.equal(await evaluate('amount'), '4');
  },

  async pauses() {
    await Promise.all([client.configurationSequence(), client.launch(launch), client.waitForEvent('output')]);
    assert.equal(await move('pause'), 'pause main 3');
    assert.equal(await evaluate('turns > 0'), '1');
  },
};

async function main() {
  client.defaultTimeout = 100000;
  client.on('output', (event) => { output += event.body.output; });
  await client.start();
  const ended = once(client._adapterProcess, 'close');
  await sessions[process.argv[2]]();
  await ask('disconnect');
  assert.deepEqual(await ended, [0, null]);
  console.log('passed');
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
