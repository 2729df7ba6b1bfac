/** So many characters before and after a finding. None is cut in two. */
export function around(
  text: string,
  { utf16Start, utf16End }: { utf16Start: number; utf16End: number },
  length: number,
): { before: string; after: string } {
  return {
    before: text.slice(Math.max(0, utf16Start - length), utf16Start).replace(/^\p{Cs}/u, ''),
    after: text.slice(utf16End, utf16End + length).replace(/\p{Cs}$/u, ''),
  };
}
