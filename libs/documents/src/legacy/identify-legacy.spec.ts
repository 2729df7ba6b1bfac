import { identifyDocument } from '..';

function compoundFile(...streams: string[]): Buffer {
  const bytes = Buffer.alloc(1024);
  bytes.write('d0cf11e0a1b11ae1', 'hex');
  streams.forEach((name, index) => bytes.write(name, 512 + index * 128, 'utf16le'));
  return bytes;
}

describe('old Office files', () => {
  it('are known by their main stream, even when they hold another', async () => {
    const bytes = compoundFile('WordDocument', 'Workbook');
    expect(await identifyDocument({ bytes, name: 'a.xls' })).toEqual({
      format: 'xls',
      mediaType: 'application/vnd.ms-excel',
    });
  });

  it.each([
    ['EncryptedPackage', 'without a password'],
    ['Installer', 'Unsupported file type'],
  ])('are refused with the stream %s', async (stream, message) => {
    await expect(identifyDocument({ bytes: compoundFile(stream), name: 'a.doc' })).rejects.toThrow(message);
  });
});
