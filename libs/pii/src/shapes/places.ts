import { listed, patternOf } from '../language/languages';
import { anyOf, END, START, sticky, type Shape } from './shape';

const ANGLE = String.raw`\d{1,3}° ?(?:\d\d?(?:\.\d{1,6})?['′] ?(?:\d\d?(?:\.\d{1,6})?(?:"{1,2}|''|″) ?)?)`;

const STREET =
  anyOf(`St Street Ave Avenue Rd Road Blvd Boulevard Ln Lane Dr Drive Ct Way Pkwy Hwy Close Crescent Gardens
  Grove Mews Rise Terrace`);

export const PLACE_SHAPES: Shape[] = [
  {
    name: 'postcode',
    type: 'POSTAL_CODE',
    score: 0.6,
    at: /^(?:[A-Z]{1,2}\d[A-Z\d]{0,4}|\d{2,5})$/,
    pattern: sticky('u')`${START}${patternOf('postcode')}${END}`,
    isDoubtful: true,
  },
  {
    name: 'house number and street',
    type: 'STREET_ADDRESS',
    score: 0.5,
    at: /^[1-9]\d{0,4}$/,
    // One digit alone may count things, as in `2 Hard Drive`.
    pattern: sticky()`${START}(?:\d{2,}|(?<=\b(?:at|of|to) )\d) (?:[NSEW]{1,2}\.? )?(?:[A-Z][a-z]{2,20} ){1,3}${STREET}(?![\w-]|\.? [A-Z][a-z])`,
    isDoubtful: true,
  },
  {
    name: 'street in one word and house number',
    type: 'STREET_ADDRESS',
    score: 0.5,
    at: new RegExp(`^\\p{L}{3,}${anyOf(listed('streetEndings'))}$`, 'u'),
    pattern: sticky('u')`\p{L}+\.? \d{1,3}[a-z]?${END}(?! ?${anyOf(listed('units'))}\b)`,
  },
  {
    name: "a language's own house number",
    type: 'STREET_ADDRESS',
    score: 0.5,
    at: /^\d{1,4}$/,
    pattern: sticky('u')`${patternOf('house')}`,
  },
  {
    name: 'coordinates',
    type: 'LOCATION',
    score: 0.5,
    at: /^(?:-|[1-8]?\d)$/,
    digits: 10,
    pattern: sticky()`${START}-?\d+\.\d{4,15}(?:° ?[NS])?, ?-?1?\d?\d\.\d{4,15}(?:° ?[EW])?`,
    accept: (value) => !/^-?0\./.test(value),
  },
  {
    name: 'coordinates in degrees',
    type: 'LOCATION',
    score: 0.8,
    at: /^\d\d?$/,
    pattern: sticky()`${START}${ANGLE}[NS],? {0,2}${ANGLE}[EWO]`,
  },
];
