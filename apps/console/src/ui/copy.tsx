import { useState } from 'react';

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState<string>();
  // There is no clipboard on a page that came over plain HTTP from another machine.
  if (!window.isSecureContext) return null;
  return (
    <button type="button" onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}>
      {copied === text ? 'Copied' : 'Copy'}
    </button>
  );
}

export function SaveButton({ text, name, label = 'Download' }: { text: string; name: string; label?: string }) {
  const save = () => {
    const href = URL.createObjectURL(new Blob([text], { type: 'text/plain' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <button type="button" onClick={save}>
      {label}
    </button>
  );
}
