import type { FileResult } from './file-scanner';

/** Makes one result of those of a file's parts, which pass through in order. Most files have one part. */
export class JoinedResult {
  /** Of the parts so far, without their content. */
  total?: FileResult;
  private hasEntities = false;

  constructor(private readonly path?: string) {}

  /** Gives what is to be written for the part. */
  add(part: FileResult, isLast: boolean): Buffer | string {
    const { total } = this;
    const counts = { ...total?.counts };
    for (const [type, count] of Object.entries(part.counts)) counts[type] = (counts[type] ?? 0) + count;
    this.total = {
      ...(total ?? { ...part, content: '', tokens: [], rows: [] }),
      counts,
      removed: [...new Set([...(total?.removed ?? []), ...part.removed])],
      unmatchedFields: part.unmatchedFields.filter((field) => total?.unmatchedFields.includes(field) ?? true),
    };
    if (typeof part.content !== 'string') return part.content;

    const opening = total ? '' : JSON.stringify({ file: this.path, entities: [] }).slice(0, -']}'.length);
    const comma = this.hasEntities && part.content ? ',' : '';
    this.hasEntities ||= part.content !== '';
    return opening + comma + part.content + (isLast ? ']}\n' : '');
  }
}
