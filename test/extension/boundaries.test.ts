import { MessageChannel } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { RelayError } from '../../src/core/system/errors';
import { connect } from '../../src/extension/rpc';
import { isPageMessage } from '../../src/protocol/messages';

test('an error keeps its code on its way from the worker', async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const worker = { fail: () => Promise.reject(new RelayError('bad-config', 'Line 2 is wrong.')) };
  connect(port1, () => worker);
  const error = await connect<typeof worker, object>(port2, () => ({}))
    .fail()
    .catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(RelayError);
  expect(error).toMatchObject({ code: 'bad-config', message: 'Line 2 is wrong.' });
});

test('a page can ask only for its own actions, with text', () => {
  const messages = [
    { action: 'openFile', argument: 'a.js' },
    { action: 'setApiKey' },
    { action: 'copy', argument: {} },
    null,
  ];
  expect(messages.map(isPageMessage)).toEqual([true, false, false, false]);
});
