import { useState, type MouseEvent } from 'react';
import { dataField } from '../api/a2a';
import { cache } from '../api/http';
import { contentKey } from '../api/queries';
import type { Artifact, Entity, FileRef, Part } from '../api/types';
import { Boundary } from '../ui/boundary';
import { CopyButton, SaveButton } from '../ui/copy';
import { countByType, Counts, FindingsTable, Highlighted, replacedSpans } from './findings';

export function Parts({ taskId, parts }: { taskId: string; parts: Part[] }) {
  return parts.map((part, index) =>
    part.kind === 'file' ? (
      <FileRow key={index} taskId={taskId} file={part.file} />
    ) : (
      <div key={index} className={part.kind === 'text' ? 'text' : 'text mono'} tabIndex={0}>
        {part.kind === 'text' ? part.text : JSON.stringify(part.data, null, 2)}
      </div>
    ),
  );
}

/** Only a link that the gateway signed for this task is offered. Any other address is shown as text. */
function FileRow({ taskId, file: { name, uri = '' } }: { taskId: string; file: FileRef }) {
  const [renewed, setRenewed] = useState(false);
  const link = URL.canParse(uri) ? new URL(uri) : undefined;
  const isOurs = link?.pathname.startsWith(`/files/${taskId}/`) && link.searchParams.has('signature');
  const renewIfExpired = (event: MouseEvent) => {
    if (renewed || Number(link?.searchParams.get('expires')) * 1000 > Date.now()) return setRenewed(false);
    event.preventDefault();
    void cache.invalidateQueries({ queryKey: contentKey(taskId) }).then(() => setRenewed(true));
  };
  return (
    <div className="file spread">
      <span>
        {name ?? 'A file with no name'} {!isOurs && <small>{uri}</small>}
        {renewed && <small role="status">The link had expired and is now renewed. Download again.</small>}
      </span>
      {link && isOurs && (
        <a className="button" href={link.pathname + link.search} download onClick={renewIfExpired}>
          Download
        </a>
      )}
    </div>
  );
}

/** A skill of the operator's own may use the built-in skills' field names for something else. */
export const ArtifactView = ({ taskId, artifact: { parts } }: { taskId: string; artifact: Artifact }) => (
  <div className="stack">
    <Boundary fallback={<Parts taskId={taskId} parts={parts} />}>
      <Report taskId={taskId} parts={parts} />
    </Boundary>
  </div>
);

const REPORT_KEYS = ['entities', 'counts', 'removed', 'report', 'unreported', 'unmatchedFields'];

/** The built-in skills end an artifact with a report: of the entities, or for a file of counts. */
function Report({ taskId, parts }: { taskId: string; parts: Part[] }) {
  const [result, report] = [parts.slice(0, -1), parts.slice(-1)];
  const entities = dataField<Entity[]>(report, 'entities');
  const counts = entities ? countByType(entities) : dataField<Record<string, number>>(report, 'counts');
  const keys = report[0]?.kind === 'data' ? Object.keys(report[0].data ?? {}) : [];
  const isBuiltIn = (entities ?? keys.includes('removed')) && keys.every((key) => REPORT_KEYS.includes(key));
  if (!counts || !isBuiltIn) return <Parts taskId={taskId} parts={parts} />;
  const csv = dataField<string>(report, 'report');
  const unreported = dataField<number>(report, 'unreported');
  const unmatched = dataField<string[]>(report, 'unmatchedFields');
  const removed = dataField<string[]>(report, 'removed') ?? [];
  const text = result.length === 1 && result[0]?.kind === 'text' ? result[0].text : undefined;
  return (
    <>
      <Counts of={counts} />
      {entities && text !== undefined ? (
        <>
          <Highlighted text={text} spans={replacedSpans(entities)} />
          <div className="row">
            <SaveButton text={text} name="redacted.txt" />
            <CopyButton text={text} />
          </div>
        </>
      ) : (
        <Parts taskId={taskId} parts={result} />
      )}
      {entities && entities.length > 0 && result.length === 0 && <FindingsTable entities={entities} />}
      {removed.length > 0 && <p className="soft">Also removed: {removed.join(', ')}.</p>}
      {unmatched && <p className="soft">No field matches these names of the policy: {unmatched.join(', ')}.</p>}
      {csv && (
        <div className="row">
          <SaveButton text={csv} name="report.csv" label="Save the report" />
          {unreported && <span className="soft">It leaves out the last {unreported} replacements.</span>}
        </div>
      )}
    </>
  );
}
