import fc from 'fast-check';
import { tellsDayFirst } from './date-parts';
import { shiftDate } from './shift-date';

it.each([
  ['2024-01-08', '2022-12-04'],
  ['2024-01-08T09:15:00.250-05:00', '2022-12-04T09:15:00.250-05:00'],
  ['2024/1/8 9:15 pm EST', '2022/12/4 9:15 pm EST'],
  ['20240108', '20221204'],
  ['20240108T091500Z', '20221204T091500Z'],
  ['01082024', '12042022'],
  ['01/08/2024', '12/04/2022'],
  ['15/01/24', '11/12/22'],
  ['08.01.2024', '04.12.2022'],
  ['08/Jan/2024:09:15:00 +0100', '04/Dec/2022:09:15:00 +0100'],
  ['Wed, 08 May 2024 09:15:00 GMT', 'Tue, 04 Apr 2023 09:15:00 GMT'],
  ['May  8 09:15:00', 'Apr  4 09:15:00'],
  ['May 8, 2024', 'April 4, 2023'],
  ['Monday, January 8th, 2024', 'Sunday, December 4th, 2022'],
  ['the 5th of January 2024', 'the 1st of December 2022'],
  ['08JAN24', '04DEC22'],
  ['March 4-6, 2024', 'January 29-31, 2023'],
  ['March 6-8, 2024', 'January 31-February 2, 2023'],
  ['8. April 2024', '5. März 2023'],
  ['1er janvier 2024', '27 novembre 2022'],
  ['8 de abril de 2024', '5 de marzo de 2023'],
  ['8 stycznia 2024', '4 grudnia 2022'],
  ['8 января 2024 года', '4 декабря 2022 года'],
  ['2024年1月8日', '2022年12月4日'],
  ['令和元年6月1日', '平成30年4月27日'],
  ['March 2024', 'February 2023'],
  ['03/2024', '02/2023'],
  ['2024-03', '2023-02'],
  ['2019-21', '2018-20'],
  ["'85", "'84"],
  ['1/9 and 1/12', '12/5 and 12/8'],
  ['Monday', 'Sunday'],
  ['14:30', '14:30'],
  ['1704705300', '1670145300'],
  ['Christmas Eve', undefined],
  ['0000-00-00', undefined],
])('moves %j by 400 days to %j', (date, expected) => {
  expect(shiftDate(date, -400)).toBe(expected);
});

it('reads a doubtful date in the order of those around it', () => {
  expect(['15/01/2024', '01/15/2024', '01/08/2024', '2024-01-15'].map(tellsDayFirst)).toEqual([
    true,
    false,
    undefined,
    undefined,
  ]);
  expect(shiftDate('08/01/2024', -400, true)).toBe('04/12/2022');
});

it('agrees with the calendar on any day', () => {
  const forms = [(date: Date) => date.toISOString(), (date: Date) => date.toUTCString()];
  const dates = fc.date({ min: new Date('1905-01-01'), max: new Date('2090-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, fc.integer({ min: -1500, max: -1 }), fc.constantFrom(...forms), (date, days, write) => {
      expect(shiftDate(write(date), days)).toBe(write(new Date(date.getTime() + days * 86_400_000)));
    }),
    { seed: 3, numRuns: 200 },
  );
});
