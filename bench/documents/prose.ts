// Made-up office prose and records, the same on every run. About one word in twenty is personal.
import { faker } from '@faker-js/faker/locale/en';

const PLAIN = [
  'The committee reviewed the budget and approved it without changes.',
  'Shipping resumes after the warehouse has been inspected and the loading dock repaired.',
  'Please return the signed copy with the invoice, and keep the other for your records.',
  'Sales of spare parts rose again, although margins stayed below those of earlier years.',
  'The roof repair is covered by the warranty, so no further payment is due.',
  'We have asked the supplier for a new estimate and will pass it on as soon as it arrives.',
  'Training material is stored on the shared drive, together with the minutes of each meeting.',
];
const PERSONAL = [
  ({ name }) => `The claim was passed to ${name} for a second opinion.`,
  ({ name, phone }) => `If anything is unclear, call ${name} on ${phone}.`,
  ({ email }) => `Send the completed form to ${email} and we will confirm by return.`,
  ({ name, street }) => `The goods were delivered to ${name} at ${street}.`,
];

export function reset() {
  faker.seed(1);
}

export function person() {
  const [firstName, lastName] = [faker.person.firstName(), faker.person.lastName()];
  return {
    name: `${firstName} ${lastName}`,
    email: faker.internet.exampleEmail({ firstName, lastName }).toLowerCase(),
    phone: faker.helpers.replaceSymbols('303-5##-####'),
    street: faker.location.streetAddress(),
  };
}

function sentence() {
  const { arrayElement } = faker.helpers;
  return faker.number.float() < 0.25 ? arrayElement(PERSONAL)(person()) : arrayElement(PLAIN);
}

export function paragraph() {
  return Array.from({ length: 5 }, sentence).join(' ');
}

export function record() {
  const order = {
    sku: faker.string.alphanumeric({ length: 6, casing: 'upper' }),
    total: faker.number.int(99_999) / 100,
  };
  return { ...person(), ...order, note: faker.helpers.arrayElement(PLAIN) };
}

/** Items until their text is about so long. */
export function* upTo(characters: number, make: () => string) {
  for (let length = 0; length < characters;) {
    const item = make();
    length += item.length;
    yield item;
  }
}
