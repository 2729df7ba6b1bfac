import { dirname, join } from 'node:path';

/** The folder of the model's weights and the languages' files. */
export const ASSETS = join(dirname(require.resolve('blotter-a2a/package.json')), 'libs/pii/assets');
