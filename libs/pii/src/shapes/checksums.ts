import { isValidIBAN } from 'ibantools';

export function passesLuhn(value: string): boolean {
  const digits = value.replace(/\D+/g, '');
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const digit = Number(digits[at]);
    sum += (digits.length - at) % 2 ? digit : ((2 * digit) % 10) + Number(digit > 4);
  }
  return sum % 10 === 0;
}

export const isIban = (value: string): boolean => isValidIBAN(value.replace(/\W/g, '').toUpperCase());
