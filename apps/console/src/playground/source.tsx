import { useRef, useState, type DragEvent, type ReactNode } from 'react';
import { Card } from '../ui/page';

const EXAMPLE = `Hello, this is Maria Okafor. I was charged twice on my card 4111 1111 1111 1111 last week.

Please call me on (415) 555-0132 or write to maria.okafor@example.com. The refund letter can go to 742 Alder Street, and my SSN is 536-90-4399 if you need it.`;

export interface Input {
  text: string;
  /** Goes in place of the text. */
  file?: File;
}

interface Props {
  input: Input;
  onChange: (input: Input) => void;
  children: ReactNode;
}

export function Source({ input: { text, file }, onChange, children }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const [hovering, setHovering] = useState(false);
  const take = (files: FileList | null) => files?.[0] && onChange({ text, file: files[0] });
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setHovering(event.type === 'dragover');
    if (event.type === 'drop') take(event.dataTransfer.files);
  };
  return (
    <div className={hovering ? 'dropping' : undefined} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      <Card
        title="Input"
        actions={
          <button type="button" className="quiet" onClick={() => onChange({ text: EXAMPLE })}>
            Use the example
          </button>
        }
      >
        {file ? (
          <div className="file spread">
            <span>
              {file.name} <small>{Math.ceil(file.size / 1024).toLocaleString()} KB</small>
            </span>
            <button type="button" className="quiet" onClick={() => onChange({ text })}>
              Remove the file
            </button>
          </div>
        ) : (
          <textarea
            aria-label="Text to redact"
            placeholder="Paste text, or drop a PDF, Office, image or text file here"
            rows={9}
            required
            // Some browsers check spelling on a server.
            spellCheck={false}
            value={text}
            onChange={({ target }) => onChange({ text: target.value })}
          />
        )}
        <div className="row">
          {children}
          <button type="button" onClick={() => picker.current?.click()}>
            Choose a file
          </button>
          <input
            ref={picker}
            type="file"
            hidden
            onChange={({ target }) => {
              take(target.files);
              // So that choosing the same file again counts as a change.
              target.value = '';
            }}
          />
        </div>
      </Card>
    </div>
  );
}
