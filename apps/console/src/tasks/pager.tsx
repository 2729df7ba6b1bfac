export function Pager({ newer, older }: { newer?: () => void; older?: () => void }) {
  if (!newer && !older) return null;
  return (
    <div className="row end">
      <button aria-disabled={!newer} onClick={newer}>
        Newer
      </button>
      <button aria-disabled={!older} onClick={older}>
        Older
      </button>
    </div>
  );
}
