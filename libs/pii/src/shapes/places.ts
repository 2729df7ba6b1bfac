import { patternOf } from '../language/languages';
import { END, START, sticky, type Shape } from './shape';

const ANGLE = String.raw`\d{1,3}° ?(?:\d\d?(?:\.\d{1,6})?['′] ?(?:\d\d?(?:\.\d{1,6})?(?:"{1,2}|''|″) ?)?)`;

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
