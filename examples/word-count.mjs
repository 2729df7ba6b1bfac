// BLOTTER_SKILLS=examples/word-count.mjs blotter start
import { defineSkill } from 'blotter-a2a';

export default defineSkill({
  id: 'word-count',
  name: 'Count a word',
  description: 'Asks for a word, and counts it in the text.',
  command: 'tally',

  async run(task) {
    const [answer] = task.answers;
    if (!answer) {
      return {
        state: 'input-required',
        say: 'Which word?',
        questions: [{ id: 'word', prompt: 'Which word?', type: 'text' }],
      };
    }
    const word = String(answer.values.word ?? answer.text).toLowerCase();
    const text = task.message.parts.map((part) => (part.kind === 'text' ? part.text : '')).join(' ');
    const count = text
      .toLowerCase()
      .split(/\P{L}+/u)
      .filter((each) => each === word).length;
    await task.artifact({ name: 'count', parts: [{ kind: 'data', data: { count } }] });
  },
});
