import { expectFinds } from '../test/marked';

// Each gives the right answer, which the model does not reach yet. Once one passes, move it to its kind's tests.
describe('known faults', () => {
  it.failing.each(['It is «five five five, zero one four two|PHONE_NUMBER», not one two three four five six.'])(
    '%s',
    (marked) => expectFinds(marked),
  );
});
