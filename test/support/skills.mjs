// Skills that tests steer through their messages.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const textOf = ({ message }) => message.parts[0].text;
const skill = (id, run) => ({ id, name: id, description: `The test skill ${id}.`, run });

export default [
  skill('echo', async (task) => void (await task.artifact({ parts: textOf(task) }))),

  // "/count CHUNKS MILLISECONDS [CHARACTERS]"
  skill('count', async (task) => {
    const [chunks, delay, size = 0] = textOf(task).split(' ').map(Number);
    const artifact = await task.artifact({ name: 'numbers', parts: '0', open: true });
    for (let number = 1; number < chunks; number++) {
      await sleep(delay);
      await artifact.append(String(number).padEnd(size), { last: number === chunks - 1 });
    }
  }),

  // "/hang [FILE]" notes in the file when it is told to stop, and then tries to add an artifact.
  skill('hang', async (task) => {
    await task.progress('hanging');
    await new Promise((resolve) => task.signal.addEventListener('abort', resolve));
    const late = await task.artifact({ parts: 'too late' }).then(
      () => 'accepted',
      () => 'refused',
    );
    if (textOf(task)) appendFileSync(textOf(task), `${Date.now()} ${late}\n`);
  }),

  // "/slow MILLISECONDS ..." adds its artifact first, so that a crash leaves one behind.
  skill('slow', async (task) => {
    await task.artifact({ parts: textOf(task) });
    await sleep(parseInt(textOf(task)));
  }),

  skill('interview', async (task) => {
    const [answer] = task.answers;
    if (answer)
      return void (await task.artifact({ parts: `${task.memory.greeting} ${answer.values.name ?? answer.text}` }));
    await task.remember({ greeting: textOf(task) });
    return { state: 'input-required', say: 'Who?', questions: [{ id: 'name', prompt: 'Who?', type: 'text' }] };
  }),

  // Asks once for a secret, and then works until it is canceled.
  skill('vault', async (task) => {
    if (task.answers.length > 0)
      return new Promise((resolve) => task.signal.addEventListener('abort', () => resolve()));
    return { state: 'input-required', say: 'Code?', questions: [{ id: 'code', prompt: 'Code?', type: 'secret' }] };
  }),

  // Answers with what the sender said earlier in the context.
  skill('diary', async (task) => {
    await task.artifact({ parts: JSON.stringify(await task.recall('said')) });
    await task.note('said', textOf(task));
  }),

  skill('keep', async (task) => {
    if (task.memory) return void (await task.artifact({ parts: [task.memory] }));
    await task.remember(await task.saveFile({ bytes: Buffer.from('kept') }));
    return { state: 'input-required', say: 'Ready?' };
  }),

  skill('shout', async (task) => {
    const file = task.message.parts.find(({ kind }) => kind === 'file');
    const bytes = Buffer.from((await task.readFile(file)).toString().toUpperCase());
    await task.artifact({
      parts: [
        await task.saveFile({ bytes, name: file.name, mediaType: file.mediaType }),
        { kind: 'data', data: { size: bytes.length } },
      ],
    });
  }),

  // "/end JSON" returns that outcome.
  skill('end', (task) => JSON.parse(textOf(task))),

  skill('throw', (task) => {
    throw new Error(textOf(task));
  }),

  skill('poison', () => process.kill(process.pid, 'SIGKILL')),
];
