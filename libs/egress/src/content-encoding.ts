import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { EgressError } from './rules';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** A body without its `Content-Encoding`. Object stores send what was uploaded packed, whatever the client accepts. */
export function decoded(body: Readable, header: string | string[] | undefined): Readable {
  const decoder = DECODERS.get(String(header).trim().toLowerCase());
  // An error reaches whoever reads the result.
  return decoder ? pipeline(body, decoder(), () => undefined) : body;
}

export const undecodable = (code: string): EgressError | undefined =>
  /^(Z_|ERR__?(ERROR|BROTLI))/.test(code)
    ? new EgressError('its content is not in the Content-Encoding that its server names', 'lasting')
    : undefined;
