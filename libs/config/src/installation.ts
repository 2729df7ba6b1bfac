import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const manifest = require.resolve('blotter-a2a/package.json');

/** A file that ships in the package, whether the code runs from the source or from the build. */
export const installationFile = (...path: string[]): string => join(dirname(manifest), ...path);

export const VERSION = (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version;
