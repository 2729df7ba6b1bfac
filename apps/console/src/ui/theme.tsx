const THEMES = { system: 'System', light: 'Light', dark: 'Dark' };
const KEY = 'blotter-theme';

export function storedTheme(): string {
  try {
    return localStorage.getItem(KEY) ?? 'system';
  } catch {
    // A browser may deny storage.
    return 'system';
  }
}

export function applyTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeSelect() {
  const choose = (theme: string) => {
    applyTheme(theme);
    localStorage.setItem(KEY, theme);
  };
  return (
    <select aria-label="Theme" defaultValue={storedTheme()} onChange={({ target }) => choose(target.value)}>
      {Object.entries(THEMES).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
