import { once } from 'node:events';
import { calcPrice } from '@pydantic/genai-prices';
import { describe, expect, test } from 'vitest';
import { dropConnection, json } from '../../../rig/models/http-api.mjs';
import { gemini, ollama, openai } from '../../../rig/models/vendors.mjs';
import { poll } from '../../../rig/poll.mjs';
import { fakeAnthropicKey } from '../../../rig/secrets.mjs';
import { API_KEY, consultation } from './consultation';

const until = (check) => poll(check, () => String(check), 15_000);

describe.each([openai, gemini, ollama])('$id', (vendor) => {
  const { stream, piece, ending } = vendor;

  test('gets the whole brief and its key, says that it only advises, and has its answer kept', async () => {
    const { handOff, asked } = await consultation(vendor, [vendor.answer('Round ', 'the größe 🚚.')]);
    const result = await handOff();
    expect(result).toMatchObject({ exitCode: 0, state: 'advised', answer: 'Round the größe 🚚.' });
    expect(result.stdout).toMatch(/advises only.*cannot.*edit[^]*Round the größe 🚚\.\n$/);
    expect(result.brief).toContain('Fix the cart: größe 箱.');
    expect(asked().map(({ body }) => vendor.briefIn(body))).toEqual([result.brief]);
    const [{ headers }] = asked();
    expect(vendor === gemini ? `Bearer ${headers['x-goog-api-key']}` : headers.authorization).toBe(`Bearer ${API_KEY}`);
  });

  test('shows the cost before it has a reply, and each line as it comes', async () => {
    let shown = '';
    const [priced, begun] = [
      () => until(() => run.output().includes('Cost:')),
      () => until(() => shown.includes('One')),
    ];
    const reply = (response) => priced().then(() => stream(piece('One\n'), begun, piece('two'), ...ending())(response));
    const { background, args } = await consultation(vendor, [reply]);
    const run = background(args);
    run.child.stdout.on('data', (chunk) => (shown += chunk));
    expect(await run.child).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('One\ntwo') });
    expect(run.output()).toMatch(vendor === ollama ? /Cost: free/ : /Cost: \d+ tokens to send, about \$0\.000[1-9]/);
  });

  test('never shows a secret, though it comes in two pieces', async () => {
    const key = fakeAnthropicKey();
    const { handOff } = await consultation(vendor, [
      vendor.answer(`Use ${key.slice(0, 12)}`, `${key.slice(12)} here.`),
    ]);
    expect((await handOff()).stdout).toContain('Use [REDACTED:anthropic-key] here.');
  });

  test.each([
    ['an error', [vendor.error('The model ran aground.')], /failed while answering.*ran aground/],
    ['a dropped connection', [dropConnection], /broke off/],
    ['no ending', [], /broke off/],
  ])('fails on %s in mid-answer, keeps the part, and does not ask again', async (_, rest, reason) => {
    const { handOff, asked } = await consultation(vendor, [stream(piece('First, '), ...rest)]);
    const failure = { exitCode: 1, state: 'failed', reason: expect.stringMatching(reason), answer: 'First, ' };
    expect(await handOff()).toMatchObject(failure);
    expect(asked()).toHaveLength(1);
  });

  test('says so when the answer is cut at the length limit', async () => {
    const { handOff } = await consultation(vendor, [stream(piece('First, '), ...ending(vendor.cutShort))]);
    expect(await handOff()).toMatchObject({ state: 'advised', stdout: expect.stringContaining('length limit') });
  });

  test('does not count an empty answer', async () => {
    const { handOff } = await consultation(vendor, [vendor.answer('\n')]);
    expect(await handOff()).toMatchObject({ exitCode: 1, reason: 'It gave no answer.' });
  });

  test('hangs up when cancelled', async () => {
    let hungUp;
    const stall = (response) => (hungUp = once(response, 'close'));
    const stage = await consultation(vendor, [stream(piece('First, '), stall)]);
    const { child } = stage.background(stage.args);
    await until(() => hungUp !== undefined);
    child.kill('SIGINT');
    expect(await child).toMatchObject({ exitCode: 1, stderr: expect.not.stringMatching(/^\s+at /m) });
    await hungUp;
    expect(await stage.json('history')).toMatchObject([{ state: 'cancelled' }]);
  });
});

// The list prices per million tokens in and out are $2 and $10 for gpt-6.1-sol. Gemini's depend on the date.
const geminiPrice = calcPrice({ input_tokens: 2000, output_tokens: 1000 }, 'gemini-3.8-flash', {
  providerId: 'google',
});
test.each([
  { vendor: openai, usd: 0.014 },
  { vendor: gemini, usd: geminiPrice.total_price },
  { vendor: ollama, usd: 0 },
])('$vendor.id records the cost of the tokens that its server counted, thinking included', async ({ vendor, usd }) => {
  const { handOff } = await consultation(vendor, [vendor.answer('Done.')]);
  expect((await handOff()).cost_usd).toBeCloseTo(usd, 6);
});

test("Gemini's thoughts are not part of its answer", async () => {
  const reply = gemini.stream(gemini.piece('Hmm.', { thought: true }), gemini.piece('Done.'), ...gemini.ending());
  expect((await (await consultation(gemini, [reply])).handOff()).answer).toBe('Done.');
});

test.each([
  [gemini, gemini.stream({ promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }), 'PROHIBITED_CONTENT'],
  [gemini, gemini.stream(gemini.piece('As '), ...gemini.ending('RECITATION')), 'RECITATION'],
  [openai, openai.stream(openai.piece('As '), ...openai.ending('content_filter')), 'content_filter'],
])('a filtered answer fails, with the cause (%#)', async (vendor, reply, cause) => {
  const { handOff } = await consultation(vendor, [reply]);
  expect(await handOff()).toMatchObject({ state: 'failed', reason: expect.stringContaining(`declined (${cause})`) });
});

test('a server that speaks the OpenAI API may answer at once, and want no key', async () => {
  const whole = json(200, { choices: [{ message: { role: 'assistant', content: 'Done.' }, finish_reason: 'stop' }] });
  const { handOff, asked } = await consultation(openai, [whole], { settings: { api_key: '', model: 'own-model' } });
  expect(await handOff()).toMatchObject({ answer: 'Done.', stderr: expect.stringContaining('price unknown') });
  expect(asked()[0].body.model).toBe('own-model');
  expect(asked()[0].headers).not.toHaveProperty('authorization');
});

test('an answer cannot drive the terminal, and is kept without its secrets', async () => {
  const secret = fakeAnthropicKey();
  const reply = openai.answer('Use \x1b[', '31mred\x1b]0;ti', 'tle\x07 and ', secret.slice(0, 20), secret.slice(20));
  const { stdout, answer } = await (await consultation(openai, [reply])).handOff();
  expect(stdout).toContain('Use red and ');
  expect(answer).toMatch(/^Use red and \[REDACTED:[\w-]+\]$/);
});
