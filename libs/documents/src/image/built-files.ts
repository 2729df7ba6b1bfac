import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DocumentError } from '../document-error.js';

/** The path of a model that the build copies out of its package. */
export function builtFile(name: string): string {
  const path = join(dirname(require.resolve('blotter-a2a/package.json')), 'dist', name);
  if (existsSync(path)) return path;
  throw new DocumentError(
    'not-installed',
    `Pictures cannot be read, since dist/${name} is missing. Run \`npm run build\`, or install Blotter again.`,
  );
}
