const KEY = 'faultline.theme';

export const THEMES = { system: 'System theme', light: 'Light theme', dark: 'Dark theme' };

export function savedTheme(): string {
  return localStorage.getItem(KEY) ?? 'system';
}

export function applyTheme(theme: string): void {
  localStorage.setItem(KEY, theme);
  document.documentElement.dataset.theme = theme;
}
