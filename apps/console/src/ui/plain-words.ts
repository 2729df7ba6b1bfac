const KEYS: Record<string, string> = {
  always: '"Always redact"',
  never: '"Never redact"',
  keepPeople: '"People to keep"',
  threshold: 'The threshold',
  subject: 'The subject',
};

/** Names a part of a policy as its editor does, and not by its path in the request. */
export const inPlainWords = (message: string): string =>
  message
    .replace(
      /^(?:metadata\.blotter\.)?policy\.patterns\[(\d+)\]\.(regex|type)/,
      (_, index: string, key: string) =>
        `The ${key === 'regex' ? 'regular expression' : 'type'} of pattern ${Number(index) + 1}`,
    )
    .replace(/^(?:metadata\.blotter\.)?policy\.(\w+)(?:\[(\d+)\])?/, (path, key: string, index?: string) => {
      if (!KEYS[key]) return path;
      return index ? `Line ${Number(index) + 1} of ${KEYS[key]}` : KEYS[key];
    });
