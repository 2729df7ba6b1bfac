import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/installation';

export const read = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The code blocks of some pages under docs/, each as `[page, index, code]`. */
export const blocksOf = (language, pages) =>
  pages.flatMap((page) =>
    [...read(`docs/${page}.md`).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
      ([, code], index) => [page, index, code],
    ),
  );
