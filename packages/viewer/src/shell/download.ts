export function download(name: string, text: string | (string | Blob)[]): void {
  const url = URL.createObjectURL(new Blob([text].flat(), { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
